import { EVENT_ID, Event, getScalarValue } from 'js-yaml';
import { FieldPath } from '../kubernetes/objects';

/** Where a value was written (for a field, where its key was), and the same for its parts. */
export interface Outline {
  readonly offset: number;
  readonly parts?: Map<string | number, Outline>;
}

/** One outline for each document. */
export function outlinesOf(events: readonly Event[], text: string): Outline[] {
  let next = 0;

  function readValue(keyOffset?: number): Outline {
    const event = events[next++];
    const offset = keyOffset ?? offsetOf(event);
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) {
      return { offset };
    }
    const parts = new Map<string | number, Outline>();
    while (events[next].type !== EVENT_ID.POP) {
      const key = events[next];
      if (event.type === EVENT_ID.SEQUENCE) {
        parts.set(parts.size, readValue());
      } else {
        parts.set(key.type === EVENT_ID.SCALAR ? getScalarValue(text, key) : '', readValue(readValue().offset));
      }
    }
    next++;
    return { offset, parts };
  }

  const outlines: Outline[] = [];
  while (next < events.length) {
    next++;
    outlines.push(events[next].type === EVENT_ID.POP ? { offset: -1 } : readValue());
    next++;
  }
  return outlines;
}

/** The offset of a field, or else of its nearest parent that was written out. */
export function offsetIn(outline: Outline, [step, ...rest]: FieldPath): number {
  const part = outline.parts?.get(step);
  return part && part.offset >= 0 ? offsetIn(part, rest) : Math.max(outline.offset, 0);
}

function offsetOf(event: Event): number {
  switch (event.type) {
    case EVENT_ID.MAPPING:
    case EVENT_ID.SEQUENCE: return event.start;
    case EVENT_ID.SCALAR: return event.valueStart;
    case EVENT_ID.ALIAS: return event.anchorStart;
    default: return -1;
  }
}
