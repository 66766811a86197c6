import { FieldPath, idOf, valueAt } from '../../kubernetes/objects';
import { WorkloadField } from '../../workloads/kinds/pod-source';
import { Workload } from '../../workloads/workload';
import { FieldEdit, Fix } from '../report';

export const CONTAINER_FIELDS = ['containers', 'initContainers'] as const;

/** A kind of fix that may work. Nobody sees it until a check has shown that it does. */
export interface Candidate {
  /** Equal for the same kind of change to different workloads. */
  readonly id: string;
  /** From the mildest to the most drastic. */
  readonly attempts: readonly Fix[];
  /** The attempt to begin with. */
  readonly guess?: number;
}

export function fixOf(description: string, parts: Partial<Fix>): Fix {
  return { description, edits: [], addNodes: [], addObjects: [], ...parts };
}

export function joinFixes(description: string, fixes: readonly Fix[]): Fix {
  const once = <T>(items: T[]): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  return {
    description,
    edits: once(fixes.flatMap(({ edits }) => edits)),
    addNodes: fixes.flatMap(({ addNodes }) => addNodes),
    addObjects: once(fixes.flatMap(({ addObjects }) => addObjects)),
  };
}

/** Undefined if the workload is another team's, or if its kind has no such field. */
export function editOf({ manifest, source, own }: Workload, field: WorkloadField, below: FieldPath, value: unknown): FieldEdit | undefined {
  const path = source.paths[field];
  return own && path ? { objectId: idOf(manifest.object), path: [...path, ...below], value } : undefined;
}

/** The field as the user wrote it, without what operators and admission add. */
export function writtenValue<T>({ manifest, source }: Workload, field: WorkloadField, ...below: FieldPath): T | undefined {
  const path = source.paths[field];
  return path && valueAt<T>(manifest.object, [...path, ...below]);
}

/** A candidate with one attempt, or none if one of its edits cannot be made. */
export function editing(id: string, description: string, ...edits: (FieldEdit | undefined)[]): Candidate[] {
  return edits.length > 0 && edits.every((edit) => edit !== undefined) ? [{ id, attempts: [fixOf(description, { edits })] }] : [];
}

/** One candidate out of several that differ only in degree. */
export function byDegrees(steps: readonly Candidate[][], guess?: number): Candidate[] {
  const all = steps.flat();
  return all.length > 0 ? [{ id: all[0].id, attempts: all.flatMap(({ attempts }) => attempts), guess }] : [];
}
