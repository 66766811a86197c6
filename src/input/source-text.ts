import { SourceLocation } from './location';
import { countBelow } from '../kubernetes/collections';

/** A file's text, with `\n` line ends. Lines are counted only once something is reported. */
export class SourceText {
  private lineStarts?: number[];

  public constructor(public readonly text: string, public readonly file: string) {}

  public locationAt(offset: number): SourceLocation {
    return { file: this.file, line: Math.max(1, countBelow(this.lineStarts ??= this.findLineStarts(), offset + 1)) };
  }

  private findLineStarts(): number[] {
    const starts = [0];
    for (let end = this.text.indexOf('\n'); end >= 0 && end + 1 < this.text.length; end = this.text.indexOf('\n', end + 1)) {
      starts.push(end + 1);
    }
    return starts;
  }
}
