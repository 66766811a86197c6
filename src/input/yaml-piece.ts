import { EVENT_ID, Event, YAMLException, constructFromEvents, parseEvents } from 'js-yaml';
import { Document } from './document';
import { InputError } from './input-error';
import { LIMITS, MIB } from './limits';
import { SourceLocation } from './location';
import { SourceText } from './source-text';
import { describeYamlFault } from './yaml-errors';
import { Outline, offsetIn, outlinesOf } from './yaml-outline';
import { KUBERNETES_SCHEMA, REPEATED_KEYS_SCHEMA } from './yaml-schema';

const MOST_MERGED_KEYS = 1_000_000;
const DEEP_INDENT = ' '.repeat(80);

/** Parses stretches of one file. The parser's events take far more memory than the values, so they are made again to report. */
export class YamlPieces {
  private bytesLeftToParseAgain: number;

  public constructor(private readonly source: SourceText) {
    this.bytesLeftToParseAgain = 16 * MIB + 8 * source.text.length;
  }

  public parse(start: number, end: number): Document[] {
    if (end - start > LIMITS.yamlPieceBytes) {
      const cause = `this YAML document is larger than the limit of ${LIMITS.yamlPieceBytes / MIB} MiB; split it, or give it as JSON`;
      throw new InputError(cause, this.source.locationAt(start));
    }
    const { text, events } = this.eventsOf(start, end);
    const lines = new SourceText(text, this.source.file);
    let outlines: Outline[] | undefined;
    return this.valuesOf(start, text, events).map((value, index) => ({
      value,
      locate: (path = []) => {
        outlines ??= outlinesOf(parseEvents(text, { maxDepth: LIMITS.nesting }), text);
        return this.locationOf(start, lines.locationAt(offsetIn(outlines[index], path)).line! - 1);
      },
    }));
  }

  // Kubernetes takes the later lines of a quoted or bracketed value at any indentation, and YAML proper does not.
  private eventsOf(start: number, end: number): { text: string; events: Event[] } {
    let text = this.source.text.slice(start, end);
    let firstIndented: YAMLException | undefined;
    for (;;) {
      try {
        return { text, events: parseEvents(text, { maxDepth: LIMITS.nesting }) };
      } catch (error) {
        const { reason, mark } = error as YAMLException;
        // Copying the text costs a small part of what parsing it does.
        this.bytesLeftToParseAgain -= (mark?.position ?? 0) + text.length / 16;
        if (reason !== 'deficient indentation' || !mark || mark.position >= text.length || this.bytesLeftToParseAgain < 0) {
          const neverClosed = /^(?:deficient|unexpected end|missed comma)/.test(reason);
          throw this.faultOf(start, (neverClosed && firstIndented) || error);
        }
        firstIndented ??= error as YAMLException;
        const lineStart = mark.position - mark.column;
        text = text.slice(0, lineStart) + DEEP_INDENT + text.slice(lineStart);
      }
    }
  }

  private valuesOf(start: number, text: string, events: Event[]): unknown[] {
    // Repeated keys are compared by value, which would refuse an override of a merged key, and could take for ever through aliases.
    const sharesValues = /<< *:/.test(text) || events.some((event) => event.type === EVENT_ID.ALIAS);
    const keys = sharesValues ? { schema: KUBERNETES_SCHEMA } : { schema: REPEATED_KEYS_SCHEMA, json: true };
    try {
      return constructFromEvents(events, { source: text, maxTotalMergeKeys: MOST_MERGED_KEYS, ...keys });
    } catch (error) {
      throw this.faultOf(start, error);
    }
  }

  private faultOf(start: number, error: unknown): unknown {
    if (!(error instanceof YAMLException) || !error.mark) {
      return error;
    }
    const { cause, line } = describeYamlFault(error.reason, error.mark.line, error.mark.buffer);
    return new InputError(cause, this.locationOf(start, line));
  }

  private locationOf(start: number, linesFurther: number): SourceLocation {
    const { file, line } = this.source.locationAt(start);
    return { file, line: Math.min(line! + linesFurther, this.source.locationAt(Infinity).line!) };
  }
}
