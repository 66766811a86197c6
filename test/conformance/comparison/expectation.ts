import { Recording, WorkloadOutcome } from '../cases/case';

/** All of a recording that a report is held to. */
export interface Expectation extends Omit<Recording, 'runs'> {
  /** Counts and messages are compared only for a lone workload, and only where every run gave the same. */
  readonly lone?: { readonly id: string } & Partial<Pick<WorkloadOutcome, 'placed' | 'message'>>;
}

export function expectationOf({ runs, ...head }: Recording): Expectation {
  const [id, ...others] = Object.keys(runs[0].workloads);
  const unanimous = <Field extends keyof WorkloadOutcome>(field: Field): WorkloadOutcome[Field] | undefined => {
    const values = new Set(runs.map((run) => run.workloads[id][field]));
    return values.size === 1 ? [...values][0] : undefined;
  };
  return { ...head, lone: others.length > 0 ? undefined : { id, placed: unanimous('placed'), message: unanimous('message') } };
}
