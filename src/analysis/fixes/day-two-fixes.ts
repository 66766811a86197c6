import { Candidate, editOf, editing } from './candidate';
import { idOf, nameOf } from '../../kubernetes/objects';
import { Workload } from '../../workloads/workload';
import { Failure } from '../explain/problems';
import { nameOfWorkload } from '../explain/words';

export function easingRollout(workload: Workload): Candidate[] {
  const { controller } = workload.source;
  const name = nameOfWorkload(workload);
  const oneByOne = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
  const downtime = workload.replicas === 1 && controller === 'Deployment' ? ', which means downtime at each update' : '';
  return controller === 'StatefulSet'
    ? []
    : [
      ...editing(
        'strategy',
        `roll ${name} with maxSurge: 0 and maxUnavailable: 1${downtime}`,
        editOf(workload, 'strategy', [], oneByOne),
      ),
      ...(controller === 'Deployment'
        ? editing(
          'strategy',
          `give ${name} the Recreate strategy, which means downtime at each update`,
          editOf(workload, 'strategy', [], { type: 'Recreate' }),
        )
        : []),
    ];
}

export function easingBudget({ workload, trouble: { pod, kind } }: Failure): Candidate[] {
  const [budget] = kind === 'unevicted' ? pod.type.budgets : [];
  if (!budget) {
    return [];
  }
  const objectId = idOf(budget.manifest.object);
  const edits = [
    { objectId, path: ['spec', 'minAvailable'] },
    { objectId, path: ['spec', 'maxUnavailable'], value: 1 },
  ];
  const replicas = workload.replicas + 1;
  return [
    ...editing(
      'more replicas',
      `raise ${nameOfWorkload(workload)} to ${replicas} replicas`,
      editOf(workload, 'replicas', [], replicas),
    ),
    ...editing('budget', `give PodDisruptionBudget ${nameOf(budget.manifest.object)} maxUnavailable: 1 instead`, ...edits),
  ];
}
