import { KubeObject } from './types';

/** Keys and list indexes that lead to a field. */
export type FieldPath = readonly (string | number)[];

export function nameOf(object: KubeObject): string {
  return object.metadata?.name ?? object.metadata?.generateName ?? '';
}

export function namespaceOf(object: KubeObject): string {
  return object.metadata?.namespace || 'default';
}

/** `Kind/namespace/name`, as reports and flags name a workload. */
export function idOf(object: KubeObject): string {
  return `${object.kind}/${namespaceOf(object)}/${nameOf(object)}`;
}

/** The API group; empty for the core group. */
export function groupOf(object: KubeObject): string {
  return object.apiVersion.slice(0, Math.max(0, object.apiVersion.indexOf('/')));
}

export function valueAt<T>(root: unknown, path: FieldPath): T | undefined {
  let value = root;
  for (let index = 0; index < path.length; index++) {
    value = (value as Record<string | number, unknown> | null | undefined)?.[path[index]];
  }
  return (value ?? undefined) as T | undefined;
}

/** A copy of `root` with one field replaced, or removed if `value` is undefined. Missing parents are made. */
export function withValueAt<T>(root: T, path: FieldPath, value: unknown): T {
  return replacedFrom(0, root, path, value) as T;
}

function replacedFrom(depth: number, parent: unknown, path: FieldPath, value: unknown): unknown {
  if (depth === path.length) {
    return value;
  }
  const step = path[depth];
  const child = replacedFrom(depth + 1, valueAt(parent, [step]), path, value);
  if (typeof step === 'number') {
    const items = [...((parent as unknown[] | undefined) ?? [])];
    items.splice(step, 1, ...(child === undefined ? [] : [child]));
    return items;
  }
  const fields: Record<string, unknown> = { ...parent as object };
  if (child === undefined) {
    delete fields[step];
  } else {
    fields[step] = child;
  }
  return fields;
}

export function formatPath(path: FieldPath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${step}`)).join('');
}
