import { withPriority, withRuntimeClass } from './classes';
import { withDefaultTolerations, withPodDefaults } from './defaults';
import { checkResources, withLimitRangeDefaults } from './limit-ranger';
import { namespaceNodeSelector, withNodeSelector } from './node-selector';
import { PodRefused, Refusal } from './refusal';
import { Quotas } from './resource-quota';
import { PodSpec } from '../../kubernetes/types';
import { Context } from '../context';

export interface Admission {
  /** As the API server stores it; for a refused pod, as far as it got. */
  readonly spec: PodSpec;
  readonly refusal?: Refusal;
}

/** Takes a pod through the API server's defaults and admission plugins. Whether a quota has room is left to the run. */
export function admit(template: PodSpec, namespace: string, quotas: Quotas, context: Context): Admission {
  const limitRanges = context.catalog.inNamespace('LimitRange', namespace);
  let spec = withDefaultTolerations(withLimitRangeDefaults(withPodDefaults(template, context.version), limitRanges));
  try {
    const forced = namespaceNodeSelector(namespace, context);
    spec = forced ? withNodeSelector(spec, forced.labels, forced.by) : spec;
    spec = withRuntimeClass(withPriority(spec, context.catalog), context.catalog);
    checkResources(spec, limitRanges);
    quotas.checkStated(spec, namespace);
    return { spec };
  } catch (error) {
    if (error instanceof PodRefused) {
      return { spec, refusal: error.refusal };
    }
    throw error;
  }
}
