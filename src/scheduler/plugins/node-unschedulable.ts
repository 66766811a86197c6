import { FixedFilter } from './plugin';
import { CORDON_TAINT, isTolerated } from '../../kubernetes/taints';

const REASON = 'node(s) were unschedulable';

export const nodeUnschedulable: FixedFilter = {
  passes: ({ spec }, node) => !node.unschedulable || isTolerated(CORDON_TAINT, spec.tolerations),
  explain: () => [{ kind: 'cordon', reason: REASON }],
};
