import { distinctBy } from '../../kubernetes/collections';
import { idOf } from '../../kubernetes/objects';
import { FoundPods } from '../../workloads/kinds';
import { Assessment } from '../assessment';
import { listed } from '../explain/words';
import { newFinding } from '../finding';
import { Finding, Severity } from '../report';
import { RULES } from '../rules';
import { SideEffect } from '../what-ifs/impact';

const CONSEQUENCES: Record<SideEffect, string> = {
  'bare-pod-lost': 'nothing makes this Pod anew',
  'empty-dir-lost': 'its emptyDir data is deleted',
  'stateful-set-waits': 'its pod comes back only once the Node is deleted',
  'never-evicted': 'its pod is never evicted',
  'neighbour-stranded': 'its pod, which is not from these manifests, has nowhere to go',
};

/** Warnings on what runs did that does not change a verdict. */
export function sideEffectFindings({ deployment, outcomes }: Assessment): Finding[] {
  const preemptions = [...deployment.ends.preempted].map(([{ id, manifest }, victims]) =>
    newFinding('preempts-pods', Severity.WARNING, id, `it may preempt ${listed([...victims].map((victim) => victim.id))}`, {
      explanation: [RULES['preempts-pods'].description],
      location: manifest.locate(),
    }),
  );
  const effects = outcomes.flatMap(({ scenario: { label }, impact }) =>
    [...impact.sideEffects.values()].map((effect) => ({ label, ...effect })),
  );
  return [
    ...preemptions,
    ...distinctBy(effects, ({ label, rule, workload }) => `${label} ${rule} ${workload.id}`).map(({ label, rule, workload, when }) =>
      newFinding(rule, Severity.WARNING, workload.id, `${when[0].toLowerCase()}${when.slice(1)}, ${CONSEQUENCES[rule]}`, {
        scenario: label,
        explanation: [RULES[rule].description],
        location: workload.manifest.locate(),
      }),
    ),
  ];
}

export function uncheckedFindings(unchecked: FoundPods['unchecked'], assumptions: Set<string>): Finding[] {
  return unchecked.map(({ manifest, reason }) => {
    const id = idOf(manifest.object);
    assumptions.add(`${id} is unchecked: ${reason}.`);
    return newFinding('unchecked-resource', Severity.WARNING, id, `its pods are unchecked: ${reason}`, {
      explanation: [RULES['unchecked-resource'].description],
      location: manifest.locate(),
    });
  });
}
