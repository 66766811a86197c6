import { FixedFilter } from './plugin';
import { OS_LABEL } from '../../kubernetes/labels';

/** The kubelet's check; the scheduler has none. */
export const podOs: FixedFilter = {
  passes: ({ spec }, { labels }) => !spec.os || (labels[OS_LABEL] ?? spec.os.name) === spec.os.name,
  explain: () => [{ kind: 'os', reason: 'PodOSNotSupported' }],
};
