import { FORMAT_VERSION, readStoredList } from './stored-list';
import { Acceptance } from '../analysis/options';
import { Report } from '../analysis/report';
import { InputError } from '../input';
import { formatJson } from '../report/json';

const DEFAULT_REASON = 'in the baseline';

/** A file that lists each of the report's findings, for each workload that it stands for, in an order that keeps diffs small. */
export function formatBaseline({ findings }: Report): string {
  const entries = new Map(findings.flatMap(({ rule, scenario, workload, sameCause }) => (
    [workload, ...sameCause].map((id) => [`${id} ${rule} ${scenario ?? ''}`, { workload: id, rule, scenario }] as const)
  )));
  return formatJson({ formatVersion: FORMAT_VERSION, findings: [...entries.keys()].sort().map((key) => entries.get(key)) });
}

export function readBaseline(file: string): Acceptance[] {
  return readStoredList(file, 'findings').map(({ value, locate }) => {
    const { rule, workload, scenario = '', reason = DEFAULT_REASON } = (value ?? {}) as Acceptance;
    if ([rule, workload, scenario, reason].some((field) => typeof field !== 'string')) {
      throw new InputError('a finding needs a rule and a workload, and may have a scenario and a reason, all as text', locate());
    }
    return { rule, workload, scenario, reason };
  });
}
