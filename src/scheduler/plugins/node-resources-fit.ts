import { Filter, LocalScore, MAX_SCORE, Obstacle } from './plugin';
import { Cluster } from '../cluster';
import { PodType } from '../pod-type';
import { ResourceDemand, freeOn } from '../resource-table';

export class NodeResourcesFit implements Filter {
  public readonly reportsAll = true;
  private readonly demands: readonly ResourceDemand[];
  private reasons?: readonly string[];

  public constructor(type: PodType, { resources, nodes, version }: Cluster) {
    this.demands = resources.demandsOf(type);
    if (type.spec.nodeName) {
      // The kubelet overlooks an extended resource that its node does not list.
      const node = nodes.find(({ name }) => name === type.spec.nodeName);
      this.demands = this.demands.filter(({ column }) => !column.name.includes('/') || node?.capacity.has(column.name));
    } else if (version.minor === 27 && version.patch <= 1 && this.demands.length > 1) {
      // These releases also held a zero request against an overcommitted node.
      const unrequested = ['cpu', 'memory'].filter((name) => !type.requests.has(name));
      this.demands = [...this.demands, ...unrequested.map((name) => ({ column: resources.column(name), amount: 0 }))];
    }
  }

  public passes(node: number): boolean {
    for (let index = 0; index < this.demands.length; index++) {
      if (isShort(this.demands[index], node)) {
        return false;
      }
    }
    return true;
  }

  public explain(node: number): Obstacle[] {
    this.reasons ??= this.demands.map(({ column }) => (column.name === 'pods' ? 'Too many pods' : `Insufficient ${column.name}`));
    const obstacles: Obstacle[] = [];
    for (let index = 0; index < this.demands.length; index++) {
      const { column } = this.demands[index];
      if (isShort(this.demands[index], node)) {
        obstacles.push({ kind: 'resource', resource: column.name, free: Math.max(0, freeOn(column, node)), reason: this.reasons[index] });
      }
    }
    return obstacles;
  }
}

function isShort({ column, amount }: ResourceDemand, node: number): boolean {
  return amount > freeOn(column, node);
}

/** LeastAllocated, or MostAllocated where the pod's profile asks for it. */
export class AllocationScore implements LocalScore {
  private readonly parts: readonly (ResourceDemand & { readonly weight: number })[];
  private readonly mostAllocated: boolean;

  public constructor(type: PodType, { resources }: Cluster) {
    const demands = [
      { column: resources.scoringCpu, amount: type.scoringCpu },
      { column: resources.scoringMemory, amount: type.scoringMemory },
      ...resources.demandsOf(type),
    ];
    this.mostAllocated = type.profile.mostAllocated;
    this.parts = type.profile.resources.flatMap(({ name, weight }) => {
      const demand = demands.find(({ column }) => column.name === name);
      return demand ? [{ column: demand.column, amount: demand.amount, weight }] : [];
    });
  }

  public score(node: number): number {
    let sum = 0;
    let weights = 0;
    for (let index = 0; index < this.parts.length; index++) {
      const { column, amount, weight } = this.parts[index];
      const allocatable = column.allocatable[node];
      if (allocatable > 0) {
        const requested = Math.min(allocatable, column.requested[node] + amount);
        sum += weight * Math.floor(((this.mostAllocated ? requested : allocatable - requested) * MAX_SCORE) / allocatable);
        weights += weight;
      }
    }
    return weights === 0 ? 0 : Math.floor(sum / weights);
  }
}
