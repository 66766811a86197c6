import { nodeReasons } from './node-reasons';
import { explainNoMatchingNode, explainTaints } from './node-rules';
import { explainAffinity, explainRepulsion, explainSpread } from './pod-rules';
import { Failure, Problem } from './problems';
import { explainQuota, explainShortage } from './resource-rules';
import { amountOf, counted, listed, nameOfWorkload, writtenAt } from './words';
import { formatLocation } from '../../input';
import { sumOf } from '../../kubernetes/collections';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { formatRequirements } from '../../kubernetes/selectors';
import { Obstacle } from '../../scheduler/plugins/plugin';
import { Pod, isRunning } from '../../scheduler/pod';
import { Workload } from '../../workloads/workload';
import { newFinding } from '../finding';
import { Model } from '../model/build-model';
import { Finding, Severity, Verdict } from '../report';
import { RULES } from '../rules';
import { restore } from '../search/runs';
import { Simulation } from '../simulation/simulation';
import { rolloutLimits } from '../simulation/update';

/** Those that shut the most nodes come first. */
const MOST_OBSTACLES_TOLD = 5;

/** `rivals` is the smallest set of other workloads that it takes, where that is known. */
export function findingOf(model: Model, problem: Problem, rivals: readonly Workload[] | undefined): Finding {
  const { simulation } = model;
  const {
    rule,
    failures: [failure, ...others],
    dependents,
    scenario,
    acceptedBecause,
  } = problem;
  const { workload, trouble, cause, pods } = failure;
  restore(model, failure.run);
  const metNodes =
    trouble.kind === 'waiting' &&
    !cause.refusal &&
    !cause.quota &&
    cause.rule !== 'scheduling-gated' &&
    !trouble.pod.claims.some(({ obstacle }) => obstacle);
  return newFinding(rule, Severity.ERROR, workload.id, messageOf(simulation, problem), {
    scenario: scenario?.label,
    explanation: [
      ...(rule === 'rollout-deadlock' ? explainStrategy(simulation, failure) : []),
      ...explainCause(simulation, failure),
      ...(others.length > 0 && cause.rule === 'insufficient-resources' ? explainSharedShortage(problem) : []),
      ...(rivals?.length ? [explainRivals(workload, rivals, problem.verdict)] : []),
    ],
    nodes: metNodes ? nodeReasons(simulation, pods) : [],
    sameCause: others.map((other) => other.workload.id),
    dependents: dependents.map(({ id }) => id),
    location: workload.manifest.locate(),
    acceptedBecause,
  });
}

function runningCount({ cluster }: Simulation, workload: Workload): number {
  return cluster.podsOn.reduce(
    (count, pods) => count + pods.filter((pod) => pod.workload === workload && isRunning(pod) && !pod.outdated).length,
    0,
  );
}

function messageOf(simulation: Simulation, { rule, failures: [{ workload, pods, cause, trouble }], verdict, when }: Problem): string {
  const sure = verdict === Verdict.UNSCHEDULABLE;
  if (when === undefined) {
    const placed = runningCount(simulation, workload);
    const desired = workload.source.controller === 'DaemonSet' ? placed + pods.length : workload.replicas;
    if (!sure) {
      return `in some orders of arrival, ${desired === 1 ? 'its pod gets' : `${pods.length === desired ? 'all' : pods.length} of its ${desired} pods ${pods.length === 1 ? 'gets' : 'get'}`} no node`;
    }
    return `${placed} of ${desired} pods can be ${(cause.refusal ?? cause.quota) ? 'created' : cause.rule === 'kubelet-refusal' ? 'started' : 'scheduled'}`;
  }
  const opening = when[0].toLowerCase() + when.slice(1);
  if (rule === 'rollout-deadlock') {
    return `${opening}, the rollout ${sure ? 'never finishes' : 'may never finish'}`;
  }
  const fate = trouble.kind === 'unevicted' ? 'be evicted' : rule === 'scale-does-not-fit' ? 'be scheduled' : 'come back';
  return `${opening}, ${counted(pods.length, 'pod')} ${sure ? 'cannot' : 'may be unable to'} ${fate}`;
}

/** One pod's shortfall says little of how much room many workloads lack. In a what-if, each may have failed in another event. */
function explainSharedShortage({ failures }: Problem): string[] {
  const [{ run, cause: { obstacles: [obstacle] } }] = failures;
  if (obstacle?.kind !== 'resource' || obstacle.resource === 'pods' || failures.some((failure) => failure.run !== run)) {
    return [];
  }
  const pods = failures.flatMap((failure) => failure.pods);
  const total = amountOf(obstacle.resource, sumOf(pods, ({ type }) => type.requests.get(obstacle.resource) ?? 0));
  return [`In the worst order found, ${pods.length} pods of ${failures.length} workloads wait for this reason, and request ${total} in all.`];
}

function explainRivals(workload: Workload, rivals: readonly Workload[], verdict: Verdict): string {
  const names = listed(rivals.map(nameOfWorkload), 6);
  return verdict === Verdict.UNSCHEDULABLE
    ? `The smallest set of workloads that does not fit is ${nameOfWorkload(workload)} with ${names}.`
    : `It depends on where and when ${names} ${rivals.length === 1 ? 'lands' : 'land'}, and neither GitOps tools nor the scheduler fix that.`;
}

function explainStrategy(simulation: Simulation, { workload, pods }: Failure): string[] {
  const { controller, strategy } = workload.source;
  const total = controller === 'DaemonSet' ? runningCount(simulation, workload) : workload.replicas;
  const { surge, unavailable } = rolloutLimits(workload, total);
  if (surge === 0 || !pods[0].workload.own) {
    return ['An old pod is removed, and its successor then finds no place.'];
  }
  const given = strategy?.rollingUpdate?.maxUnavailable;
  const setting = typeof given === 'number' ? `maxUnavailable ${given}` : `maxUnavailable ${given ?? '25%'} of ${total}, rounded down`;
  const subject = given === undefined && controller === 'Deployment' ? 'The default strategy' : `Its strategy${writtenAt(workload, 'strategy')}`;
  const limits = controller === 'Deployment' ? `${subject}, with ${setting},` : `${subject}, with maxSurge,`;
  return [
    unavailable === 0
      ? `${limits} lets no old pod go before a new one runs, and the new one cannot start beside ${total === 1 || controller === 'DaemonSet' ? 'the old one' : `the ${total} old ones`}.`
      : `${limits} lets ${unavailable} of the ${counted(total, 'pod')} go early, which does not make room for a new one.`,
  ];
}

function explainCause(simulation: Simulation, { trouble: { pod, kind }, pods, cause }: Failure): string[] {
  if (kind === 'unevicted') {
    return explainBudgets(pod);
  }
  if (kind === 'on-lost-node') {
    return ['The pod tolerates the taints of an unreachable node, so the scheduler can send its successor to the lost node.'];
  }
  if (cause.refusal) {
    const location = cause.refusal.by?.locate();
    return [
      ...cause.refusal.explanation,
      ...(location?.line
        ? [`See ${cause.refusal.by!.object.kind} ${nameOf(cause.refusal.by!.object)} (${formatLocation(location)}).`]
        : []),
    ];
  }
  if (cause.quota) {
    return explainQuota(cause.quota);
  }
  if (cause.rule === 'no-matching-node' || cause.rule === 'untolerated-taint') {
    return cause.rule === 'no-matching-node' ? explainNoMatchingNode(simulation, pod) : explainTaints(simulation, pod);
  }
  const untold = cause.obstacles.length - MOST_OBSTACLES_TOLD;
  const sentences = [
    ...pod.claims.flatMap(({ obstacle }) => obstacle?.explanation ?? []),
    ...cause.obstacles.slice(0, MOST_OBSTACLES_TOLD).flatMap((obstacle) => explainObstacle(simulation, pods, obstacle)),
    ...(untold > 0 ? [`The remaining nodes are shut by ${counted(untold, 'more rule')}.`] : []),
  ];
  return sentences.length === 0 || cause.rule === 'kubelet-refusal'
    ? [RULES[cause.rule].description, ...sentences]
    : [...new Set(sentences)];
}

function explainObstacle(simulation: Simulation, pods: readonly Pod[], obstacle: Obstacle): string[] {
  const [pod] = pods;
  const name = nameOfWorkload(pod.workload);
  switch (obstacle.kind) {
    case 'resource':
      return explainShortage(simulation, pods, obstacle.resource);
    case 'affinity':
      return explainAffinity(simulation, pod, obstacle);
    case 'anti-affinity':
    case 'repelled':
      return explainRepulsion(simulation, pods, obstacle, obstacle.kind === 'anti-affinity');
    case 'spread':
    case 'spread-label':
      return explainSpread(simulation, pod, obstacle.spread, obstacle.kind === 'spread-label');
    case 'port':
      return [
        `${name} needs the host port ${obstacle.port.port}${writtenAt(pod.workload, 'containers')}, and only one pod on a node can have it.`,
        ...(pod.type.spec.hostNetwork ? ['With hostNetwork, every container port is a host port.'] : []),
      ];
    case 'claim-in-use':
      return [`The claim ${obstacle.claim.name} is ReadWriteOncePod, so only one pod in the cluster can use it at a time.`];
    case 'volume-elsewhere': {
      const reach = obstacle.claim.volume?.reach?.map(formatRequirements).join(', or ');
      return [
        `The volume of the claim ${obstacle.claim.name} cannot move${reach ? `: only nodes with ${reach} reach it` : ' out of its zone'}.`,
      ];
    }
    case 'no-volume':
      return [
        obstacle.claim.provisioning
          ? `The storage class of the claim ${obstacle.claim.name} makes volumes only where ${obstacle.claim.provisioning.allowed?.map(formatRequirements).join(', or ')}.`
          : `The claim ${obstacle.claim.name} needs a free PersistentVolume of its class, size and access mode that its node can reach.`,
      ];
    default:
      return [];
  }
}

function explainBudgets({ type: { budgets } }: Pod): string[] {
  const named = budgets.map(({ manifest }) => {
    const location = manifest.locate();
    return `PodDisruptionBudget ${nameOf(manifest.object)}${location.line ? ` (${formatLocation(location)})` : ''}`;
  });
  if (budgets.length > 1) {
    return [`${listed(named)} each cover the pod, and the eviction API refuses a pod that has more than one budget.`];
  }
  const [{ manifest, demanded, running }] = budgets;
  const setting = ['minAvailable', 'maxUnavailable'].flatMap((field) => {
    const value = valueAt(manifest.object, ['spec', field]);
    return value === undefined ? [] : `${field} ${value}`;
  });
  return [
    Number.isFinite(demanded)
      ? `${named[0]} has ${setting.join()}, so it demands ${counted(demanded, 'running pod')}. With ${running} running, it allows no eviction, and the drain hangs.`
      : `${named[0]} allows no eviction: only a whole number in minAvailable works for pods whose owner has no replicas.`,
  ];
}
