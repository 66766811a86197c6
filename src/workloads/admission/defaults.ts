import { NOT_READY_KEY, UNREACHABLE_KEY } from '../../kubernetes/taints';
import { Container, PodSpec, Toleration } from '../../kubernetes/types';
import { KubernetesVersion, isAtLeast } from '../../kubernetes/version';
import { containerTotals } from '../requests';

const DEFAULT_TOLERATION_SECONDS = 300;

export function mapContainers(spec: PodSpec, change: (container: Container) => Container): PodSpec {
  return { ...spec, containers: spec.containers?.map(change), initContainers: spec.initContainers?.map(change) };
}

/** What the API server fills in, and drops for lack of a feature, before any admission plugin sees the pod. */
export function withPodDefaults(template: PodSpec, version: KubernetesVersion): PodSpec {
  const spec = mapContainers(template, ({ name, image, resources, ports, restartPolicy }) => ({
    name,
    image,
    resources: { limits: resources?.limits, requests: { ...resources?.limits, ...resources?.requests } },
    ports: template.hostNetwork ? ports?.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort })) : ports,
    restartPolicy: isAtLeast(version, 29) ? restartPolicy : undefined,
  }));
  return isAtLeast(version, 34) ? withPodLevelRequests(spec) : { ...spec, resources: undefined };
}

function withPodLevelRequests(spec: PodSpec): PodSpec {
  const { limits, requests } = spec.resources ?? {};
  if (Object.keys(limits ?? {}).length === 0) {
    return spec;
  }
  const fromContainers = [...containerTotals(spec, 'requests')]
    .filter(([resource]) => resource === 'cpu' || resource === 'memory')
    .map(([resource, amount]) => [resource, `${amount}m`]);
  return { ...spec, resources: { limits, requests: { ...limits, ...Object.fromEntries(fromContainers), ...requests } } };
}

export function withDefaultTolerations(spec: PodSpec): PodSpec {
  const tolerations = spec.tolerations ?? [];
  const added = [NOT_READY_KEY, UNREACHABLE_KEY]
    .filter(
      (key) => !tolerations.some((given) => (!given.key || given.key === key) && (!given.effect || given.effect === 'NoExecute')),
    )
    .map((key): Toleration => ({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: DEFAULT_TOLERATION_SECONDS }));
  return { ...spec, tolerations: [...tolerations, ...added] };
}

/** The DaemonSet controller lets its pods onto nodes that are cordoned or unwell. */
export function withDaemonTolerations(spec: PodSpec): PodSpec {
  const conditions = [
    'disk-pressure',
    'memory-pressure',
    'pid-pressure',
    'unschedulable',
    ...(spec.hostNetwork ? ['network-unavailable'] : []),
  ];
  const added = [
    ...[NOT_READY_KEY, UNREACHABLE_KEY].map((key) => ({ key, operator: 'Exists', effect: 'NoExecute' })),
    ...conditions.map((condition) => ({ key: `node.kubernetes.io/${condition}`, operator: 'Exists', effect: 'NoSchedule' })),
  ];
  return { ...spec, tolerations: [...(spec.tolerations ?? []), ...added] };
}
