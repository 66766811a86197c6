import { Document, isRecord } from './document';
import { MIB } from './limits';
import { SourceText } from './source-text';
import { YamlPieces } from './yaml-piece';

/** Small enough to parse again for one finding, and large enough that starting the parser costs nothing. */
const PIECE_BYTES = 16_384;
const LARGE_LIST_BYTES = MIB;
const DOCUMENT_START = /\n(?=---\s)/g;

/** Parses a piece at a time, so that memory stays near the size of the result. */
export function parseYamlDocuments(source: SourceText): Document[] {
  const pieces = new YamlPieces(source);
  const { text } = source;
  // A directive belongs to the document after it, so such a file is not cut.
  const ranges = /^%(?:YAML|TAG) /m.test(text) ? [[0, text.length]] : cut(text, 0, text.length, DOCUMENT_START);
  return ranges.flatMap(([start, end]) => (
    (end - start > LARGE_LIST_BYTES && parseLargeList(text, start, end, pieces)) || pieces.parse(start, end)
  ));
}

/** Ranges of about PIECE_BYTES that start just after a match. One that is much longer stands alone. */
function cut(text: string, start: number, end: number, boundary: RegExp): [number, number][] {
  const ranges: [number, number][] = [];
  let first = start;
  for (let position = start; position < end;) {
    boundary.lastIndex = position;
    const next = boundary.test(text) ? Math.min(boundary.lastIndex, end) : end;
    if (next - first > PIECE_BYTES && position > first) {
      ranges.push([first, position]);
      first = position;
    }
    position = next;
  }
  return [...ranges, [first, end]];
}

/** A `kubectl get -o yaml` dump is one document, so it is cut between its items. Undefined for any other layout. */
function parseLargeList(text: string, start: number, end: number, pieces: YamlPieces): Document[] | undefined {
  const document = text.slice(start, end);
  const opening = /^items: *\n(?=( *)-\s)/m.exec(document);
  if (!opening || hasAnchors(document) || /\n(?:---|\.\.\.)\s/.test(document)) {
    return undefined;
  }
  const itemsStart = start + opening.index + opening[0].length;
  const length = text.slice(itemsStart, end).search(/^[^\s#-]/m);
  const itemsEnd = length < 0 ? end : itemsStart + length;

  const [head] = pieces.parse(start, itemsStart);
  const tail = pieces.parse(itemsEnd, end)[0]?.value;
  const items = cut(text, itemsStart, itemsEnd, new RegExp(`\\n(?=${opening[1]}-\\s)`, 'g'))
    .flatMap((range) => pieces.parse(...range))
    .flatMap((part) => (part.value as unknown[]).map((value, index) => ({ value, part, index })));
  return [{
    value: { ...head.value as object, ...(isRecord(tail) ? tail : {}), items: items.map((item) => item.value) },
    locate: (path = []) => {
      const item = path[0] === 'items' ? items[path[1] as number] : undefined;
      return item ? item.part.locate([item.index, ...path.slice(2)]) : head.locate(path);
    },
  }];
}

// An item may use an anchor of an earlier one.
function hasAnchors(document: string): boolean {
  const anchor = /[:-] &([\w-]+)\s/.exec(document);
  return anchor !== null && document.includes(`*${anchor[1]}`);
}
