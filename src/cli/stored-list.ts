import { Document, InputError, isRecord, parseDocuments, readTextFile } from '../input';

export const FORMAT_VERSION = 1;

/** The items of a file of ours that holds `formatVersion` and one list. */
export function readStoredList(file: string, field: string): Document[] {
  const documents = parseDocuments(readTextFile(file), file);
  const { value, locate } = documents[0] ?? {};
  if (documents.length !== 1 || !isRecord(value) || value.formatVersion !== FORMAT_VERSION || !Array.isArray(value[field])) {
    throw new InputError(`must be one document with \`formatVersion: ${FORMAT_VERSION}\` and a list of \`${field}\``, { file });
  }
  return value[field].map((item, index) => ({ value: item, locate: () => locate([field, index]) }));
}
