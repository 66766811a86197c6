import { anything, didYouMean, integer, oneOf, quantity, renderedText, show, text } from './scalars';
import { Fault, fault, listOf, mapOf, partOf, struct } from './shape';
import { isLabelKey } from '../../kubernetes/labels';
import { parseQuantity } from '../../kubernetes/quantity';
import { likelyIntent } from '../../kubernetes/spelling';
import { PodSpec, ResourceRequirements } from '../../kubernetes/types';

const STANDARD_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];
const RESOURCE_MISNOMERS = new Map([['mem', 'memory'], ['ram', 'memory'], ['storage', 'ephemeral-storage'], ['gpu', 'nvidia.com/gpu']]);

function isExtended(resource: string): boolean {
  return resource.includes('/') && !resource.includes('kubernetes.io/');
}

export function resourceNameFault(name: string): string | undefined {
  if (STANDARD_RESOURCES.includes(name) || (isLabelKey(name) && (name.includes('/') || name.startsWith('hugepages-')))) {
    return undefined;
  }
  const intent = RESOURCE_MISNOMERS.get(name) ?? likelyIntent(name, STANDARD_RESOURCES);
  return `is not a resource: use ${STANDARD_RESOURCES.join(', ')}, hugepages-SIZE or DOMAIN/NAME${didYouMean(intent)}`;
}

function* requestsSuitLimits({ requests = {}, limits = {} }: ResourceRequirements): Iterable<Fault> {
  for (const name in requests) {
    const request = parseQuantity(requests[name])!;
    const limit = limits[name] === undefined ? undefined : parseQuantity(limits[name]);
    if (limit !== request && (isExtended(name) || name.startsWith('hugepages-'))) {
      yield fault(`cannot be overcommitted, so it needs an equal limit: set limits.${name} to ${requests[name]}`, 'requests', name);
    } else if (limit !== undefined && request > limit) {
      yield fault(`${requests[name]} is more than its limit of ${limits[name]}`, 'requests', name);
    }
  }
  for (const name in limits) {
    if (isExtended(name) && parseQuantity(limits[name])! % BigInt(1000) !== BigInt(0)) {
      yield fault(`must be a whole number, not ${show(limits[name])}`, 'limits', name);
    }
  }
}

export function* hasCoherentHostPorts({ containers = [], hostNetwork }: PodSpec): Iterable<Fault> {
  const taken = new Set<string>();
  for (const [container, { ports = [] }] of containers.entries()) {
    for (const [index, { containerPort, hostPort, hostIP = '', protocol }] of ports.entries()) {
      const port = hostPort || (hostNetwork ? containerPort : 0);
      const path = ['containers', container, 'ports', index, 'hostPort'];
      if (hostNetwork && port !== containerPort) {
        yield fault(`must equal containerPort (${containerPort}) with hostNetwork`, ...path);
      } else if (port > 0 && taken.size === taken.add(`${hostIP} ${protocol || 'TCP'} ${port}`).size) {
        yield fault(`this pod already takes host port ${port}/${protocol || 'TCP'}`, ...path);
      }
    }
  }
}

export const resourceList = mapOf(quantity, resourceNameFault);

export const resources = struct({ requests: resourceList, limits: resourceList, claims: listOf(anything) }, { rule: requestsSuitLimits });

const port = struct({
  containerPort: integer(1, 65535),
  hostPort: integer(0, 65535),
  hostIP: text,
  protocol: oneOf('', 'TCP', 'UDP', 'SCTP'),
  name: anything,
}, { required: ['containerPort'] });

export const containers = listOf(partOf(
  { name: renderedText, image: renderedText, resources, ports: listOf(port), restartPolicy: oneOf('Always', 'Never', 'OnFailure') },
  `command args workingDir envFrom env resizePolicy restartPolicyRules volumeMounts volumeDevices livenessProbe readinessProbe startupProbe
   lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce tty`,
));
