import { Field } from './field';
import { isDnsSubdomain, isLabelKey, isLabelValue } from '../kubernetes/labels';
import { parseQuantity, toSchedulerUnits } from '../kubernetes/quantity';
import { TAINT_EFFECTS, parseTaint } from '../kubernetes/taints';
import { Labels, Quantity, ResourceList, Taint } from '../kubernetes/types';
import { parseVersion } from '../kubernetes/version';

const STANDARD_RESOURCES = ['cpu', 'memory', 'pods', 'ephemeral-storage'];
const LABEL_SYNTAX = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

export function readName(field: Field): string {
  const name = field.string();
  return isDnsSubdomain(name) ? name : field.expected('a name of lower-case letters, digits, "-" and "."');
}

/** Pools take their names from providers, which allow more than Kubernetes does. */
export function readPoolName(field: Field): string {
  const name = field.string();
  return /^[A-Za-z0-9][-\w.]{0,199}$/.test(name) ? name : field.expected('a name of letters, digits, "-", "_" and "."');
}

export function readVersion(field: Field): string {
  const version = field.string();
  return parseVersion(version) ? version : field.expected('a Kubernetes version such as "1.34"');
}

export function readLabelValue(field: Field): string {
  const value = field.string();
  return isLabelValue(value) ? value : field.expected(`a label value: ${LABEL_SYNTAX}`);
}

export function readLabels(field: Field, readValue: (value: Field) => string = readLabelValue): Labels {
  return field.mapValues((value, key) => {
    if (!isLabelKey(key)) {
      value.fail(`is not a valid label key: after an optional "domain/", ${LABEL_SYNTAX}`);
    }
    return value.ifSet(readValue) ?? '';
  });
}

/** Each taint is a mapping, or text as `kubectl taint` takes it. */
export function readTaints(field: Field, defaultEffect?: string): Taint[] {
  const taints = field.items().map((item) => readTaint(item, defaultEffect));
  const seen = new Set<string>();
  for (const { key, effect } of taints) {
    if (seen.has(`${key}:${effect}`)) {
      field.fail(`holds ${key} twice with the effect ${effect}, which Kubernetes refuses`);
    }
    seen.add(`${key}:${effect}`);
  }
  return taints;
}

export function readTaintText(field: Field, text: string): Taint {
  const taint = parseTaint(text);
  return taint && isLabelKey(taint.key) && isLabelValue(taint.value ?? '')
    ? taint
    : field.expected(`a taint such as "dedicated=gpu:NoSchedule", whose effect is one of ${TAINT_EFFECTS.join(', ')}`);
}

function readTaint(field: Field, defaultEffect?: string): Taint {
  if (typeof field.value === 'string') {
    return readTaintText(field, field.value);
  }
  field.only(['key', 'value', 'effect', 'timeAdded']);
  const key = field.at('key').string();
  const value = field.at('value').ifSet(readLabelValue);
  const effect = field.at('effect').value ?? defaultEffect;
  if (!isLabelKey(key)) {
    field.at('key').expected(`a taint key: after an optional "domain/", ${LABEL_SYNTAX}`);
  }
  if (typeof effect !== 'string' || !TAINT_EFFECTS.includes(effect)) {
    return field.at('effect').expected(`one of ${TAINT_EFFECTS.join(', ')}`);
  }
  return { key, ...(value ? { value } : {}), effect };
}

export function readQuantity(field: Field): Quantity {
  const quantity = field.value;
  const isValid = (typeof quantity === 'string' || typeof quantity === 'number') && (parseQuantity(quantity) ?? -1) >= 0;
  return isValid ? quantity : field.expected('a quantity such as 4, 3920m or 16Gi');
}

/** A node may list any resource, though pods can ask only for the standard ones and those with a domain. */
export function readListedResources(field: Field, readAmount: (amount: Field) => Quantity = readQuantity): ResourceList {
  return field.refuseSlips(STANDARD_RESOURCES).mapValues((amount) => readAmount(amount));
}

export function readResources(field: Field, readAmount?: (amount: Field) => Quantity): ResourceList {
  const resources = readListedResources(field, readAmount);
  // Older nodes list their attach limits here, and people copy them.
  const unknown = Object.keys(resources).find((resource) => !isRequestable(resource) && !resource.startsWith('attachable-volumes-'));
  if (unknown !== undefined) {
    field.at(unknown).fail(`is not a resource: use ${STANDARD_RESOURCES.join(', ')}, or a name with a domain, such as nvidia.com/gpu`);
  }
  return resources;
}

export function isRequestable(resource: string): boolean {
  return STANDARD_RESOURCES.includes(resource) || /\/|^hugepages-/.test(resource);
}

/** A size that someone typed, where a forgotten unit is likelier than a node with a few bytes. */
export function readDeclaredSize(field: Field): ResourceList {
  const size = readResources(field);
  const memory = amountOf(size, 'memory');
  if (memory > 0 && memory < 2 ** 20) {
    field.at('memory').fail(`is ${size.memory}, which is less than 1Mi: add a unit, such as Gi or Mi`);
  }
  return size;
}

/** In the scheduler's units; 0 for a resource that is not listed. */
export function amountOf(resources: ResourceList, resource: string): number {
  return toSchedulerUnits(resource, parseQuantity(resources[resource] ?? 0)!);
}
