import { createColors } from 'picocolors';
import wrapAnsi from 'wrap-ansi';
import { maxOf, sumOf } from '../../kubernetes/collections';
import { FormatOptions } from '../options';
import { printable } from '../printable';

export type Style = 'red' | 'yellow' | 'green' | 'dim' | 'bold' | 'cyan';

export interface TextLayout {
  /** What stands before the first line; later lines get as many spaces. */
  readonly prefix?: string;
  readonly style?: Style;
  /** Set flush right, on the first line if it fits. */
  readonly tag?: string;
}

const GAP = 3;

/** Text for a terminal. All that goes in is made printable and wrapped. */
export class Page {
  private readonly lines: string[] = [];
  private readonly colors: ReturnType<typeof createColors>;
  private readonly width: number;
  private readonly verbose: boolean;

  public constructor({ color = false, width = 80, verbose = false }: FormatOptions) {
    this.colors = createColors(color);
    this.width = width;
    this.verbose = verbose;
  }

  /** How many items of a long list to show. */
  public limit(most: number): number {
    return this.verbose ? Infinity : most;
  }

  public gap(): void {
    if (this.lines.length > 0 && this.lines.at(-1) !== '') {
      this.lines.push('');
    }
  }

  public heading(title: string): void {
    this.gap();
    this.text(title, { style: 'bold' });
  }

  public text(text: string, { prefix = '', style, tag }: TextLayout = {}): void {
    const lines = wrap(printable(text), this.width - prefix.length).map((line, index) => (index > 0 ? ' '.repeat(prefix.length) : prefix) + line);
    const last = lines.at(-1)!;
    this.lines.push(...lines.map((line) => this.paint(line, style)));
    if (tag !== undefined) {
      const fits = last.length + 1 + tag.length <= this.width;
      this.lines.push((fits ? this.lines.pop() : '') + this.paint(tag.padStart(this.width - (fits ? last.length : 0)), 'dim'));
    }
  }

  /** Not wrapped, so that a terminal can still follow it as a link. */
  public path(path: string): void {
    this.lines.push(`  ${this.paint(printable(path), 'cyan')}`);
  }

  /** The first items, each written by `write`, and then a line that counts the rest. */
  public some<T>(items: readonly T[], most: number, write: (item: T) => void, indent = '  '): void {
    items.slice(0, this.limit(most)).forEach((item) => write(item));
    if (items.length > this.limit(most)) {
      this.text(`… and ${items.length - most} more`, { prefix: indent, style: 'dim' });
    }
  }

  /** Aligned columns under a heading row. If they are too wide, the widest is wrapped. */
  public table(rows: readonly (readonly string[])[], indent: string, hasHeading = false): void {
    const cells = rows.map((row) => row.map(printable));
    const widths = (cells[0] ?? []).map((_, column) => maxOf(cells, (row) => row[column].length));
    const room = this.width - indent.length - GAP * (widths.length - 1);
    for (let excess = sumOf(widths, Number) - room; excess > 0; excess--) {
      widths[widths.indexOf(Math.max(...widths))]--;
    }
    cells.forEach((row, index) => {
      const wrapped = row.map((cell, column) => wrap(cell, widths[column]));
      for (let line = 0; wrapped.some((cell) => line < cell.length); line++) {
        const text = wrapped.map((cell, column) => (cell[line] ?? '').padEnd(widths[column] + GAP)).join('').trimEnd();
        this.lines.push(indent + this.paint(text, hasHeading && index === 0 ? 'dim' : undefined));
      }
    });
  }

  public toString(): string {
    return `${this.lines.join('\n')}\n`;
  }

  private paint(text: string, style: Style | undefined): string {
    return style ? this.colors[style](text) : text;
  }
}

function wrap(text: string, width: number): string[] {
  return text.length <= width ? [text] : wrapAnsi(text, Math.max(width, 1), { hard: true }).split('\n');
}
