import { CLUSTER_CRITICAL, container, requesting, requiredApart, rolling } from './parts';
import { HOSTNAME_LABEL, OS_LABEL, ZONE_LABEL } from '../../../kubernetes/labels';
import { idOf, valueAt } from '../../../kubernetes/objects';
import { KubeObject, PodSpec, ResourceRequirements, TopologySpreadConstraint } from '../../../kubernetes/types';
import { COMMON_FIELDS, fieldsUnder, pathsOf, readFields } from '../fields';
import { Kind, PodSet } from '../kind';

interface RegistrySpec {
  readonly replicas?: number;
  readonly managementState?: string;
  readonly rolloutStrategy?: string;
  readonly resources?: ResourceRequirements;
}

const FIELDS = fieldsUnder(['spec'], COMMON_FIELDS);
const LABELS = { 'docker-registry': 'default' };
const SELECTOR = { matchLabels: LABELS };

// The zone's constraint is hard too, but only in a cluster that has zones, which a manifest does not tell.
const DEFAULT_SPREAD: TopologySpreadConstraint[] = [HOSTNAME_LABEL, 'node-role.kubernetes.io/worker', ZONE_LABEL].map((topologyKey) => (
  { topologyKey, maxSkew: 1, whenUnsatisfiable: topologyKey === ZONE_LABEL ? 'ScheduleAnyway' : 'DoNotSchedule', labelSelector: SELECTOR }
));

function registry(object: KubeObject): PodSet[] {
  const spec = valueAt<RegistrySpec>(object, ['spec']) ?? {};
  const { replicas = 2, resources = requesting('100m', '256Mi') } = spec;
  const given = readFields(object, FIELDS);
  const affinity = replicas === 2 ? { podAntiAffinity: requiredApart(LABELS) } : undefined;
  const hasDefaultSpread = !given.nodeSelector && !given.topologySpreadConstraints;
  const podSpec: PodSpec = {
    ...(affinity && { affinity }),
    ...(hasDefaultSpread && { topologySpreadConstraints: DEFAULT_SPREAD }),
    ...given,
    nodeSelector: { [OS_LABEL]: 'linux', ...given.nodeSelector },
    priorityClassName: CLUSTER_CRITICAL,
    containers: [container('registry', resources)],
  };
  return [{
    id: idOf(object),
    namespace: 'openshift-image-registry',
    controller: 'Deployment',
    owner: { kind: 'Deployment', name: 'image-registry' },
    template: { metadata: { labels: LABELS }, spec: podSpec },
    selector: SELECTOR,
    identity: SELECTOR,
    replicas: spec.managementState === 'Removed' ? 0 : replicas,
    strategy: spec.rolloutStrategy === 'Recreate' ? { type: 'Recreate' } : rolling({ maxSurge: '25%', maxUnavailable: Math.max(0, replicas - 1) }),
    hasOwnBudget: true,
    implied: affinity && [{ path: ['spec', 'affinity'], value: affinity }],
    ...pathsOf(FIELDS, { replicas: ['spec', 'replicas'] }),
    assumptions: [
      ...(spec.replicas === undefined ? [`${idOf(object)} sets no replicas, and is taken to run 2.`] : []),
      ...(hasDefaultSpread ? [`The default zone spread of ${idOf(object)} is taken as a preference; it is required in a cluster with zones.`] : []),
    ],
  }];
}

export const OPENSHIFT_REGISTRY: Kind = { group: 'imageregistry.operator.openshift.io', kind: 'Config', podSets: registry };
