import { isRecord } from '../../input/document';

/** The fields with these keys, less those that are absent or empty. */
export function pick(fields: unknown, keys: readonly string[]): Record<string, unknown> {
  return compact(Object.fromEntries(keys.map((key) => [key, isRecord(fields) ? fields[key] : undefined])));
}

export function compact(fields: Record<string, unknown>): Record<string, unknown> {
  const isEmpty = (value: unknown): boolean => value === undefined || (typeof value === 'object' && Object.keys(value!).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

export function filterKeys<T>(fields: Readonly<Record<string, T>> | undefined, keep: (key: string, value: T) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([key, value]) => keep(key, value)).sort(([a], [b]) => (a < b ? -1 : 1)));
}
