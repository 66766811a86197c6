import { FORMAT_VERSION, readStoredList } from './stored-list';
import { CheckInput, CheckResult, checkManifests } from '../analysis/check';
import { Acceptance } from '../analysis/options';
import { InputError } from '../input';
import { formatJson } from '../report/json';

const DEFAULT_REASON = 'in the baseline';

/** Accepts every finding, for each workload that it stands for. Gives the baseline's text, and the result of a check with it. */
export function recordBaseline(input: CheckInput): { text: string; result: CheckResult } {
  const entries = new Map<string, Acceptance>();
  // Once a failure of the first deployment is accepted, the what-ifs run, and may find more.
  for (;;) {
    const result = checkManifests({ ...input, options: { ...input.options, accept: [...input.options?.accept ?? [], ...entries.values()] } });
    const known = entries.size;
    for (const { rule, scenario = '', workload, sameCause } of result.report.findings.filter((finding) => finding.rule !== 'unused-acceptance')) {
      [workload, ...sameCause].forEach((id) => entries.set(`${id} ${rule} ${scenario}`, { workload: id, rule, scenario, reason: DEFAULT_REASON }));
    }
    if (entries.size === known) {
      // A fixed order keeps diffs small.
      const findings = [...entries.keys()].sort().map((key) => entries.get(key)!).map(({ workload, rule, scenario }) => (
        { workload, rule, scenario: scenario || undefined }
      ));
      return { text: formatJson({ formatVersion: FORMAT_VERSION, findings }), result };
    }
  }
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
