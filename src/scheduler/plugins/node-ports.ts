import { Filter, Obstacle } from './plugin';
import { Cluster } from '../cluster';
import { HostPort, PodType } from '../pod-type';

const REASON = "node(s) didn't have free ports for the requested pod ports";
const ANY_ADDRESS = '0.0.0.0';

/** The first of a type's host ports that a pod of the other type would hold. */
export function clashingPort(type: PodType, other: PodType): HostPort | undefined {
  return type.hostPorts.find(({ port, protocol, ip }) => other.hostPorts.some((held) =>
    held.port === port && held.protocol === protocol && (held.ip === ip || held.ip === ANY_ADDRESS || ip === ANY_ADDRESS)));
}

export class NodePorts implements Filter {
  public constructor(private readonly type: PodType, private readonly cluster: Cluster) {}

  public passes(node: number): boolean {
    return !this.cluster.podsOn[node].some(({ type }) => type.hostPorts.length > 0 && clashingPort(this.type, type));
  }

  public explain(node: number): Obstacle[] {
    return this.cluster.podsOn[node].flatMap((holder): Obstacle[] => {
      const port = clashingPort(this.type, holder.type);
      return port ? [{ kind: 'port', port, holder, reason: REASON }] : [];
    });
  }
}
