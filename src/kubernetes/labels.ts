import { cached } from './collections';
import { Labels } from './types';

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const REGION_LABEL = 'topology.kubernetes.io/region';
export const OS_LABEL = 'kubernetes.io/os';
export const ARCH_LABEL = 'kubernetes.io/arch';
export const INSTANCE_TYPE_LABEL = 'node.kubernetes.io/instance-type';
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

const NAME = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

/** Own keys only: `constructor` is a valid label key. */
export function labelValue(labels: Labels, key: string): string | undefined {
  const value = labels[key];
  return typeof value === 'string' ? value : undefined;
}

export function isDnsSubdomain(name: string): boolean {
  return name.length <= 253 && DNS_SUBDOMAIN.test(name);
}

// Manifests and nodes repeat a few keys very many times.
const keyAnswers = new Map<string, boolean>();

export function isLabelKey(key: string): boolean {
  return cached(keyAnswers, key, () => {
    const slash = key.indexOf('/');
    return NAME.test(key.slice(slash + 1)) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
  });
}

export function isLabelValue(value: string): boolean {
  return value === '' || NAME.test(value);
}

export function formatLabel(key: string, value: string): string {
  return `${key}=${value === '' ? '""' : value}`;
}
