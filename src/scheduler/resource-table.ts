import { ClusterNode } from './cluster-node';
import { PodType } from './pod-type';
import { cached } from '../kubernetes/collections';

/** One resource across all nodes. */
export interface ResourceColumn {
  readonly name: string;
  readonly allocatable: number[];
  readonly requested: number[];
}

export interface ResourceDemand {
  readonly column: ResourceColumn;
  readonly amount: number;
}

/** What each node has and what its pods request, resource by resource. */
export class ResourceTable {
  /** Cpu and memory as NodeResourcesFit scores them, with its defaults for containers that request none. */
  public readonly scoringCpu = newColumn('cpu');
  public readonly scoringMemory = newColumn('memory');
  /** Cpu, memory, pods, and whatever else a pod requests. */
  public readonly all: readonly ResourceColumn[];
  private readonly columns = new Map<string, ResourceColumn>();
  private readonly demands: readonly ResourceDemand[][];

  public constructor(types: readonly PodType[]) {
    const columnOf = (name: string): ResourceColumn => cached(this.columns, name, () => newColumn(name));
    ['cpu', 'memory', 'pods'].forEach(columnOf);
    this.demands = types.map(({ requests }) => [...requests].map(([name, amount]) => ({ column: columnOf(name), amount })));
    this.all = [...this.columns.values()];
  }

  public column(name: string): ResourceColumn {
    return this.columns.get(name)!;
  }

  public demandsOf(type: PodType): readonly ResourceDemand[] {
    return this.demands[type.index];
  }

  public update(type: PodType, node: number, change: number): void {
    const demands = this.demands[type.index];
    for (let index = 0; index < demands.length; index++) {
      demands[index].column.requested[node] += change * demands[index].amount;
    }
    this.scoringCpu.requested[node] += change * type.scoringCpu;
    this.scoringMemory.requested[node] += change * type.scoringMemory;
  }

  /** Starts the row of a node that has no pods. */
  public setNode(node: number, { capacity, reserved }: ClusterNode): void {
    this.all.concat(this.scoringCpu, this.scoringMemory).forEach(({ name, allocatable, requested }) => {
      allocatable[node] = capacity.get(name) ?? 0;
      requested[node] = reserved.get(name) ?? 0;
    });
  }
}

// Starting with a fraction makes V8 store every column as doubles, so the hot loops see one kind of array.
function newColumn(name: string): ResourceColumn {
  return { name, allocatable: [0.5], requested: [0.5] };
}

export function freeOn({ allocatable, requested }: ResourceColumn, node: number): number {
  return allocatable[node] - requested[node];
}
