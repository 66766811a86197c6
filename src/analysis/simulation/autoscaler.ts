import { Chooser } from './chooser';
import { NodeSupplier, Simulation } from './simulation';
import { AutoscaledPool, Inventory } from '../../inventory/model';
import { cached, distinctBy, groupBy, sortedBy, sumOf } from '../../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/labels';
import { ClusterNode, clusterNodeOf, podsThatFit } from '../../scheduler/cluster-node';
import { isOpenTo } from '../../scheduler/plugins';
import { NO_NODE, Pod } from '../../scheduler/pod';
import { PodType } from '../../scheduler/pod-type';
import { amountsOf, inSchedulerUnits } from '../../workloads/requests';
import { Templated, daemonTest } from '../model/pod-factory';

/** A node that a pool could add. */
interface Offer {
  readonly pool: AutoscaledPool;
  readonly template: ClusterNode;
  readonly daemons: readonly Templated[];
}

export function renamed<T extends { name: string; labels: ClusterNode['labels'] }>(node: T, name: string): T {
  return { ...node, name, labels: { ...node.labels, [HOSTNAME_LABEL]: name } };
}

/** Grows a pool when a pod fits nowhere and would fit on a new node beside its DaemonSets. */
export class Autoscaler implements NodeSupplier {
  public readonly canGrow: boolean;
  private readonly offers: readonly Offer[];
  private readonly offersByType = new Map<PodType, Offer[][]>();

  public constructor({ autoscaledPools, reservations }: Inventory, daemonSets: readonly Templated[]) {
    const tests = daemonSets.map(daemonTest);
    this.offers = autoscaledPools.flatMap((pool) =>
      pool.templates.map((node) => {
        const template = clusterNodeOf({ ...node, pool: pool.name }, reservations);
        return { pool, template, daemons: daemonSets.filter((_, index) => tests[index](template)) };
      }),
    );
    this.canGrow = this.offers.length > 0;
  }

  public supply(pod: Pod, simulation: Simulation, chooser: Chooser): number | undefined {
    const { cluster, journal, scheduler } = simulation;
    if (!this.canGrow || pod.pin !== NO_NODE) {
      return undefined;
    }
    const present = groupBy(cluster.nodes, ({ pool }) => pool);
    const waiting = simulation.queueOf(pod).waiting.length;
    const choices = this.offersFor(pod.type).flatMap((sizes) => {
      const allowed = sizes.filter(
        (offer) => simulation.mayAdd?.(offer.template) !== false && isWithinLimits(offer, present.get(offer.pool.name) ?? []),
      );
      return allowed.find((offer) => roomFor(pod.type, offer) >= waiting) ?? allowed.at(-1) ?? [];
    });
    // Which pool grows is the autoscaler's choice. This takes the zone with the fewest nodes, as its balancing does.
    simulation.simplified ||= distinctBy(choices, ({ pool }) => pool).length > 1;
    const inZone = ({ pool, template }: Offer): number =>
      present.get(pool.name)?.filter((node) => zoneOf(node) === zoneOf(template)).length ?? 0;
    for (const offer of sortedBy(choices, (choice) => [inZone(choice)])) {
      const mark = journal.mark();
      const node = addNode(offer, simulation, chooser);
      if (scheduler.fits(pod, node)) {
        return node;
      }
      journal.rollBack(mark);
    }
    return undefined;
  }

  /** For each pool and zone, the node sizes that could take the pod, the smallest first. */
  private offersFor(type: PodType): Offer[][] {
    return cached(this.offersByType, type, () => {
      const keys = [ZONE_LABEL, ...type.spread.filter(({ hard }) => hard).map(({ constraint }) => constraint.topologyKey)].filter(
        (key) => key !== HOSTNAME_LABEL,
      );
      const usable = this.offers.filter((offer) => isOpenTo(type, offer.template) && roomFor(type, offer) > 0);
      return [...groupBy(usable, ({ pool, template }) => [pool.name, ...keys.map((key) => template.labels[key])].join()).values()];
    });
  }
}

function zoneOf({ labels }: ClusterNode): string | undefined {
  return labels[ZONE_LABEL];
}

function roomFor({ requests }: PodType, { template, daemons }: Offer): number {
  return podsThatFit(
    requests,
    template,
    daemons.map(({ type }) => type.requests),
  );
}

function isWithinLimits({ pool, template }: Offer, present: readonly ClusterNode[]): boolean {
  return (
    present.length < pool.max &&
    [...inSchedulerUnits(amountsOf(pool.limits))].every(
      ([resource, limit]) => sumOf([...present, template], ({ capacity }) => capacity.get(resource) ?? 0) <= limit,
    )
  );
}

function addNode({ pool, template, daemons }: Offer, simulation: Simulation, chooser: Chooser): number {
  const { cluster, factory } = simulation;
  const pin = cluster.addNode(renamed(template, `${pool.name}-new-${cluster.nodes.length + 1}`));
  for (const pod of daemons.map((daemon) => factory.inSlot(daemon, { ordinal: 0, pin }))) {
    simulation.enqueue(pod);
    simulation.tryToPlace(pod, chooser);
  }
  return pin;
}
