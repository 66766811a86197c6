import { SourceLocation } from './location';

/** A file's text, with `\n` line ends. Lines are counted only once something is reported. */
export class SourceText {
  private lineStarts?: number[];

  public constructor(public readonly text: string, public readonly file: string) {}

  public locationAt(offset: number): SourceLocation {
    const starts = this.lineStarts ??= this.findLineStarts();
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return { file: this.file, line: low + 1 };
  }

  private findLineStarts(): number[] {
    const starts = [0];
    for (let end = this.text.indexOf('\n'); end >= 0 && end + 1 < this.text.length; end = this.text.indexOf('\n', end + 1)) {
      starts.push(end + 1);
    }
    return starts;
  }
}
