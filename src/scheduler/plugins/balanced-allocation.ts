import { LocalScore, MAX_SCORE } from './plugin';
import { isAtLeast } from '../../kubernetes/version';
import { Cluster } from '../cluster';
import { PodType } from '../pod-type';
import { ResourceDemand } from '../resource-table';

class BalancedAllocation implements LocalScore {
  public constructor(private readonly cpu: ResourceDemand, private readonly memory: ResourceDemand) {}

  public score(node: number): number {
    if (this.cpu.column.allocatable[node] === 0 || this.memory.column.allocatable[node] === 0) {
      return MAX_SCORE;
    }
    return Math.floor((1 - Math.abs((shareOf(this.cpu, node) - shareOf(this.memory, node)) / 2)) * MAX_SCORE);
  }
}

function shareOf({ column, amount }: ResourceDemand, node: number): number {
  return Math.min(1, (column.requested[node] + amount) / column.allocatable[node]);
}

export function balancedAllocationScore({ requests }: PodType, { resources, version }: Cluster): LocalScore | undefined {
  const [cpu, memory] = ['cpu', 'memory'].map((name) => ({ column: resources.column(name), amount: requests.get(name) ?? 0 }));
  return isAtLeast(version, 33) && cpu.amount + memory.amount === 0 ? undefined : new BalancedAllocation(cpu, memory);
}
