import { Asked, Draft, MergeFault, Origin, authorOf } from './draft';
import { mergeNodeRules } from './nodes';
import { mergePodTerms } from './pod-terms';
import { mergeSpread } from './spread';
import { mergeTolerations } from './tolerations';
import { KubeObject } from '../../kubernetes/types';
import { Kind } from '../../workloads/kinds/kind';
import { AppView, PlacementFault, Placer, Workload, describePlacer } from '../core/placer';
import { PodRule } from '../core/pod-rule';

/** An object with all its rules written in. */
export interface Placed {
  readonly json: KubeObject;
  /** The object without them. */
  readonly unplaced: KubeObject;
  readonly origins: readonly Origin[];
  readonly faults: readonly { readonly placer: Placer; readonly message: string }[];
}

function mergeSchedulerName(draft: Draft): void {
  const own = draft.read<string>('schedulerName');
  let chosen: Asked<string> | undefined = own && own !== 'default-scheduler' ? { value: own } : undefined;
  for (const { value, by } of draft.asked(({ schedulerName }) => (schedulerName === undefined ? [] : [schedulerName]))) {
    if (chosen && chosen.value !== value) {
      throw new MergeFault(by, `it needs the scheduler ${value}, which contradicts ${chosen.value} from ${authorOf(chosen)}. `
        + 'Remove one of the two, or leave the workload out with Placement.exempt().');
    }
    chosen = { value, by };
    draft.write(by, 'schedulerName', [], value);
  }
}

function mergeRollingUpdate(draft: Draft): void {
  for (const { value, by } of draft.asked(({ rollingUpdate }) => rollingUpdate && [rollingUpdate])) {
    Object.entries(value).forEach(([field, amount]) => draft.write(by, 'rollingUpdate', [field], amount));
  }
}

function refuseBypassedRules(draft: Draft): void {
  const nodeName = draft.pods.template.spec?.nodeName;
  if (!nodeName) {
    return;
  }
  const [hard] = draft.asked<unknown>(({ podAffinity = [], podAntiAffinity = [], spread = [] }) => [
    ...[...podAffinity, ...podAntiAffinity].filter(({ weight }) => weight === undefined),
    ...spread.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule'),
  ]);
  if (hard) {
    throw new MergeFault(hard.by, `it sets nodeName: ${nodeName}, which bypasses the scheduler and this rule with it. `
      + 'Use PinToNodes instead of nodeName, or leave the workload out with Placement.exempt().');
  }
}

const STEPS = [refuseBypassedRules, mergeNodeRules, mergeTolerations, mergePodTerms, mergeSpread, mergeSchedulerName, mergeRollingUpdate];

function ruleOf(placer: Placer, workload: Workload, app: AppView): PodRule {
  try {
    return placer._ruleFor(workload, app);
  } catch (error) {
    throw error instanceof PlacementFault ? new MergeFault(placer, error.message) : error;
  }
}

/** Writes the constructs' rules into each set of pods of one object. */
export function place(unplaced: KubeObject, workloads: readonly Workload[], placers: readonly Placer[], app: AppView, kind?: Kind): Placed {
  const packing = workloads.length > 0 ? kind?.packing : undefined;
  const origins: Origin[] = [];
  const faults: Placed['faults'][number][] = [];
  let json = packing?.unpack(unplaced) ?? unplaced;
  for (const workload of workloads) {
    try {
      const draft = new Draft(json, workload.pods, placers.map((by) => ({ rule: ruleOf(by, workload, app), by })));
      STEPS.forEach((step) => step(draft));
      json = draft.json;
      origins.push(...draft.origins);
    } catch (error) {
      if (!(error instanceof MergeFault)) {
        throw error;
      }
      faults.push({ placer: error.placer, message: `${describePlacer(error.placer)} cannot place ${workload.pods.id}: ${error.message}` });
    }
  }
  return { json: origins.length === 0 ? unplaced : packing?.pack(json) ?? json, unplaced, origins, faults };
}
