import { SourceLocation } from './location';
import { FieldPath } from '../kubernetes/objects';

/** One YAML document or JSON value, without its null fields. */
export interface Document {
  readonly value: unknown;
  /** Where the field was written, or else its nearest parent. It may be slow, so it is called only to report. */
  locate(path?: FieldPath): SourceLocation;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
