import { Taint, Toleration } from './types';

export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
export const NOT_READY_KEY = 'node.kubernetes.io/not-ready';
export const UNREACHABLE_KEY = 'node.kubernetes.io/unreachable';
export const CORDON_TAINT: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export function tolerates(toleration: Toleration, taint: Taint): boolean {
  return (!toleration.effect || toleration.effect === taint.effect)
    && (!toleration.key || toleration.key === taint.key)
    && (toleration.operator === 'Exists' || (toleration.value ?? '') === (taint.value ?? ''));
}

export function isTolerated(taint: Taint, tolerations: readonly Toleration[] = []): boolean {
  return tolerations.some((toleration) => tolerates(toleration, taint));
}

/** The taints that keep a pod from being scheduled, in the node's order. */
export function blockingTaints(taints: readonly Taint[], tolerations?: readonly Toleration[]): Taint[] {
  return taints.filter((taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(taint, tolerations));
}

/** The narrowest toleration of a taint. */
export function tolerationOf({ key, value, effect }: Taint): Toleration {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Exists', effect };
}

/** In the syntax of `kubectl taint`. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

/** Reads `key[=value]:Effect`; undefined if the text has another form. */
export function parseTaint(text: string): Taint | undefined {
  const [, key, value, effect] = /^([^=:]+)(?:=([^=:]*))?:(\w+)$/.exec(text) ?? [];
  return TAINT_EFFECTS.includes(effect) ? { key, ...(value ? { value } : {}), effect } : undefined;
}
