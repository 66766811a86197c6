import { Model } from './model/build-model';
import { NodeDemand } from './report';
import { Run, restore } from './search/runs';
import { sample } from './search/sample';
import { inOrderOfArrival } from './search/strategies';
import { movablePodsOn, startDrain } from './simulation/evictions';
import { Simulation } from './simulation/simulation';
import { peakScenario } from './what-ifs/workload-scenarios';
import { AutoscaledPool } from '../inventory/model';
import { distinct, range, sortedBy } from '../kubernetes/collections';
import { ZONE_LABEL } from '../kubernetes/labels';
import { ClusterNode } from '../scheduler/cluster-node';
import { Pod } from '../scheduler/pod';

const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
const STEPS = 20_000_000;

/** The nodes that each autoscaled pool needs after a run, at rest and at peak. */
export function nodeDemands(model: Model, run: Run): NodeDemand[] {
  const {
    simulation,
    input: { inventory },
  } = model;
  const pools = inventory.autoscaledPools;
  const neededNodes = (): ClusterNode[] =>
    simulation.journal.tryOut(() => {
      const spare = shrink(simulation, pools);
      return simulation.cluster.nodes.filter((_, node) => !spare.has(node));
    });
  restore(model, run);
  const atRest = neededNodes();
  let atPeak = atRest;
  if (model.workloads.some(({ peakReplicas }) => peakReplicas !== undefined)) {
    peakScenario(model).variants()[0].begin(simulation);
    sample(simulation, inOrderOfArrival());
    atPeak = neededNodes();
  }
  const kept = new Set(atRest.map(({ name }) => name));
  return pools.flatMap(({ name: pool, templates }) => {
    const zones = distinct(
      [...templates, ...inventory.nodes.filter((node) => node.pool === pool)].map(
        ({ labels }) => labels[ZONE_LABEL] as string | undefined,
      ),
    );
    return zones.map((zone) => {
      const here = (nodes: readonly Pick<ClusterNode, 'name' | 'pool' | 'labels'>[]): string[] =>
        nodes.filter((node) => node.pool === pool && node.labels[ZONE_LABEL] === zone).map(({ name }) => name);
      const present = here(inventory.nodes);
      return {
        pool,
        zone,
        present: present.length,
        atRest: here(atRest).length,
        atPeak: here(atPeak).length,
        removable: present.filter((name) => !kept.has(name)),
      };
    });
  });
}

/** Drains nodes, the emptiest first, for as long as their pods fit on the rest and their pool is above its minimum. */
function shrink(simulation: Simulation, pools: readonly AutoscaledPool[]): Set<number> {
  const { cluster, journal, scheduler } = simulation;
  const { length } = cluster.nodes;
  const cpu = cluster.resources.column('cpu');
  const surplus = new Map(pools.map(({ name, min }) => [name, cluster.nodes.filter(({ pool }) => pool === name).length - min]));
  const troubles = simulation.troubles().length;
  const lastStep = scheduler.steps + STEPS;
  const drained = new Set<number>();
  for (const node of sortedBy(range(length), (each) => [cpu.requested[each], cluster.podsOn[each].length, -each])) {
    const { pool = '' } = cluster.nodes[node];
    if ((surplus.get(pool) ?? 0) <= 0 || scheduler.steps > lastStep || !movablePodsOn(simulation, node).every(autoscalerMayEvict)) {
      continue;
    }
    const mark = journal.mark();
    journal.set(simulation, 'mayAdd', () => false);
    journal.set(simulation, 'reconcilers', []);
    startDrain(simulation, node);
    sample(simulation, inOrderOfArrival());
    if (simulation.troubles().length > troubles || movablePodsOn(simulation, node).length > 0) {
      journal.rollBack(mark);
    } else {
      drained.add(node);
      surplus.set(pool, surplus.get(pool)! - 1);
    }
  }
  return drained;
}

function autoscalerMayEvict({ workload: { source }, type }: Pod): boolean {
  const hasLocalData = source.template.spec?.volumes?.some(
    ({ emptyDir, hostPath }) => hostPath ?? (emptyDir && emptyDir.medium !== 'Memory'),
  );
  const isHeld = source.controller === 'Pod' || hasLocalData || (type.namespace === 'kube-system' && type.budgets.length === 0);
  return (source.template.metadata?.annotations?.[SAFE_TO_EVICT] ?? String(!isHeld)) === 'true';
}
