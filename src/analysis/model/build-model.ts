import { PodFactory, Templated, daemonTest } from './pod-factory';
import { Declared, Population } from './population';
import { targetVersion } from './target-version';
import { TypeRegistry } from './type-registry';
import { InputError, LIMITS, Manifest } from '../../input';
import { InventoryNode } from '../../inventory/model';
import { distinct, groupBy, range, sortedBy } from '../../kubernetes/collections';
import { ZONE_LABEL } from '../../kubernetes/labels';
import { namespaceOf, valueAt } from '../../kubernetes/objects';
import { requirementsOf } from '../../kubernetes/selectors';
import { LabelSelector } from '../../kubernetes/types';
import { Cluster } from '../../scheduler/cluster';
import { ClusterNode, clusterNodeOf } from '../../scheduler/cluster-node';
import { disruptionBudgetOf } from '../../scheduler/disruption-budget';
import { bindVolumes } from '../../scheduler/plugins/volume-binding';
import { Pod } from '../../scheduler/pod';
import { PodSets } from '../../scheduler/pod-sets';
import { Scheduler } from '../../scheduler/scheduler';
import { Quotas } from '../../workloads/admission/resource-quota';
import { Catalog } from '../../workloads/catalog';
import { Claims } from '../../workloads/claims';
import { Context } from '../../workloads/context';
import { findPodSources } from '../../workloads/kinds';
import { classesImpliedBy, findLivePods } from '../../workloads/live-pods';
import { Profile } from '../../workloads/profiles';
import { Workload } from '../../workloads/workload';
import { CheckInput } from '../input';
import { sample } from '../search/sample';
import { inOrderOfArrival } from '../search/strategies';
import { Autoscaler } from '../simulation/autoscaler';
import { startRollout } from '../simulation/rollouts';
import { Simulation } from '../simulation/simulation';

/** A cluster at the moment the manifests are applied: its pods are running, and theirs wait. */
export interface Model {
  readonly input: CheckInput;
  readonly context: Context;
  readonly simulation: Simulation;
  readonly workloads: readonly Templated[];
  /** The pods that the inventory shows running. */
  readonly residentsOf: ReadonlyMap<Workload, readonly Pod[]>;
  readonly claims: Claims;
  readonly profiles: ReadonlyMap<string, Profile>;
  /** The journal's mark of that moment. */
  readonly start: number;
}

export function buildModel(input: CheckInput, sources: readonly Declared[]): Model {
  const { inventory } = input;
  const assumptions = new Set(inventory.assumptions);
  const version = targetVersion(input, assumptions);
  const livePods = findLivePods(inventory.objects, assumptions);
  const others = inventory.objects.filter(({ object }) => object.kind !== 'Pod');
  const context = { version, assumptions, catalog: new Catalog([...classesImpliedBy(livePods), ...others], input.manifests) };

  const nodes = inSchedulerOrder(inventory.nodes).map((node) =>
    clusterNodeOf(node, inventory.reservations, context.catalog.find('CSINode', node.name)),
  );
  const quotas = new Quotas(context);
  const claims = new Claims(context, quotas);
  const factory = new PodFactory(claims);
  const registry = new TypeRegistry(
    context,
    quotas,
    nodes.some(({ images }) => images?.length),
  );
  const nodesByName = new Map(nodes.map((node, index) => [node.name, { node, index }]));
  const population = new Population(
    { own: sources, neighbours: neighboursIn(others) },
    livePods,
    nodesByName,
    registry,
    factory,
    context,
  );
  refuseTooManyPods([...population.neighbours, ...population.own], nodes);
  const podSets = new PodSets(registry.types, context);
  attachBudgets(context.catalog.all('PodDisruptionBudget'), podSets, population);

  const daemons = [...population.neighbours, ...population.own].filter(({ source }) => source.controller === 'DaemonSet');
  const cluster = new Cluster(nodes, podSets, version);
  const simulation = new Simulation(new Scheduler(cluster), factory, new Autoscaler(inventory, daemons));
  simulation.onHeadway = input.onProgress;
  const residentsOf = groupBy(
    population.residents.map(({ pod }) => pod),
    ({ workload }) => workload,
  );
  populate(simulation, population, residentsOf, assumptions);
  return {
    input,
    context,
    simulation,
    workloads: population.own,
    residentsOf,
    claims,
    profiles: registry.profiles,
    start: cluster.journal.mark(),
  };
}

/** Autoscalers' minimums and DaemonSets make pods that no `replicas` field shows. */
function refuseTooManyPods(workloads: readonly Templated[], nodes: readonly ClusterNode[]): void {
  let total = 0;
  for (const workload of workloads) {
    const pods = workload.source.controller === 'DaemonSet' ? nodes.filter(daemonTest(workload)).length : workload.replicas;
    total += pods;
    if (total > LIMITS.replicas) {
      const origin = workload.peakReplicas === undefined ? '' : ' that its autoscaler asks for';
      const cause = `with the ${pods} pods of ${workload.id}${origin}, there are more than the limit of ${LIMITS.replicas} pods`;
      throw new InputError(cause, workload.manifest.locate());
    }
  }
}

/** The scheduler takes nodes from each zone in turn, which matters once it looks at a sample only. */
function inSchedulerOrder(nodes: readonly InventoryNode[]): InventoryNode[] {
  const zones = [...groupBy(nodes, ({ labels }) => labels[ZONE_LABEL]).values()];
  return sortedBy(
    zones.flatMap((zone) => zone.map((node, turn) => ({ node, turn }))),
    ({ turn }) => [turn],
  ).map(({ node }) => node);
}

/** The inventory's workloads, less those that another one manages. */
function neighboursIn(objects: readonly Manifest[]): Declared[] {
  const isNeighbour = ({ object }: Manifest): boolean =>
    object.kind === 'DaemonSet' ||
    (['Deployment', 'StatefulSet', 'ReplicaSet'].includes(object.kind) && !object.metadata?.ownerReferences);
  return findPodSources(objects.filter(isNeighbour)).sources;
}

function attachBudgets(manifests: readonly Manifest[], podSets: PodSets, { own, neighbours, residents }: Population): void {
  const holders =
    manifests.length === 0
      ? []
      : [...[...own, ...neighbours].map((workload) => ({ workload, type: workload.type })), ...residents.map(({ pod }) => pod)];
  const byType = groupBy(holders, ({ type }) => type);
  for (const manifest of manifests) {
    const selector = valueAt<LabelSelector>(manifest.object, ['spec', 'selector']);
    const { types } = podSets.inNamespace(namespaceOf(manifest.object), selector && requirementsOf(selector));
    const covered = distinct<Workload>(types.flatMap((type) => byType.get(type) ?? []).map(({ workload }) => workload));
    const budget = disruptionBudgetOf(manifest, covered);
    types.forEach(({ budgets }) => budgets.push(budget));
  }
}

function populate(
  simulation: Simulation,
  { own, neighbours, residents }: Population,
  running: Model['residentsOf'],
  assumptions: Set<string>,
): void {
  const { cluster } = simulation;
  for (const { pod, node, terminating } of residents) {
    bindVolumes(pod, node, cluster);
    cluster.bind(pod, node);
    if (terminating) {
      cluster.terminate(pod);
    }
  }
  for (const workload of neighbours) {
    if (workload.source.controller === 'DaemonSet') {
      createMissingPods(simulation, workload, running.get(workload) ?? []);
    } else if (!running.has(workload) && workload.replicas > 0) {
      assumptions.add(
        'The inventory has workloads without their pods. They are placed first, in one of the ways that the scheduler might.',
      );
      createMissingPods(simulation, workload, []);
    }
  }
  sample(simulation, inOrderOfArrival());
  simulation
    .troubles()
    .filter(({ kind }) => kind === 'waiting')
    .forEach(({ pod }) => simulation.dequeue(pod));
  own.forEach((workload) => createMissingPods(simulation, workload, running.get(workload) ?? []));
}

function createMissingPods(simulation: Simulation, workload: Templated, running: readonly Pod[]): void {
  const { factory, cluster } = simulation;
  const { controller, firstOrdinal = 0 } = workload.source;
  const outdated = running.filter((pod) => pod.outdated);
  let missing: Pod[] = [];
  if (controller === 'DaemonSet') {
    const [isWanted, served] = [daemonTest(workload), new Set(running.map(({ pin }) => pin))];
    const isMissing = (node: ClusterNode, pin: number): boolean =>
      !served.has(pin) && (workload.own || !node.observed) && isWanted(node);
    missing = cluster.nodes.flatMap((node, pin) => (isMissing(node, pin) ? factory.inSlot(workload, { ordinal: 0, pin }) : []));
  } else if (controller === 'StatefulSet') {
    const present = new Set(running.map(({ ordinal }) => ordinal - firstOrdinal));
    missing = range(workload.replicas)
      .filter((index) => !present.has(index))
      .map((index) => factory.replica(workload, index));
  } else if (outdated.length === 0) {
    missing = range(Math.max(0, workload.replicas - running.length)).map((index) => factory.replica(workload, index));
  }
  simulation.enqueueAll(missing);
  if (outdated.length > 0) {
    startRollout(simulation, { workload, type: workload.type, old: outdated, alreadyNew: running.length - outdated.length });
  }
}
