import { Document } from './document';
import { parseJsonDocuments, startsLikeJson } from './json-documents';
import { LIMITS } from './limits';
import { SourceText } from './source-text';
import { tidy } from './tidy';

/** The documents of a YAML or JSON text, without the empty ones. */
export function parseDocuments(text: string, file: string): Document[] {
  // Files that were joined end to end can have a byte order mark at the start of any line.
  const unmarked = text.includes('\uFEFF') ? text.replace(/^\uFEFF/gm, '') : text;
  const source = new SourceText(unmarked.includes('\r') ? unmarked.replace(/\r\n?/g, '\n') : unmarked, file);
  const documents = parse(source).filter(({ value }) => value !== null && value !== undefined);
  tidy(documents, source.text.length);
  return documents;
}

function parse(source: SourceText): Document[] {
  if (startsLikeJson(source.text)) {
    try {
      return parseJsonDocuments(source);
    } catch (error) {
      // YAML in flow style starts the same way.
      if (/\.json$/i.test(source.file) || source.text.length > LIMITS.yamlPieceBytes) {
        throw error;
      }
    }
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- JSON input does not wait for the YAML parser to load
  return (require('./yaml-documents') as typeof import('./yaml-documents')).parseYamlDocuments(source);
}
