import { Construct } from 'constructs';
import { PodRule } from './core/pod-rule';
import { Placement, PlacementProps } from './placement';
import { isDnsSubdomain } from '../kubernetes/labels';

/** Properties of `PinToNodes`. */
export interface PinToNodesProps extends PlacementProps {
  /** The names of the nodes, as `kubectl get nodes` shows them. Each pod runs on one of them. */
  readonly nodeNames: string[];
}

/** Runs workloads only on the named nodes. Unlike `nodeName`, it leaves the scheduler to check taints, room and the other rules. */
export class PinToNodes extends Placement {
  private readonly nodeNames: string[];

  public constructor(scope: Construct, id: string, props: PinToNodesProps) {
    super(scope, id);
    this.nodeNames = [...new Set(this._arguments.list('nodeNames', props.nodeNames))].sort();
    for (const name of this.nodeNames) {
      if (typeof name !== 'string' || !isDnsSubdomain(name)) {
        this._arguments.reject(`"${name}" is not a node's name; use the name that kubectl get nodes shows, in lower-case letters, digits, "-" and "."`);
      }
    }
    this.addWorkloads(props.workloads);
  }

  /** @internal */
  public _ruleFor(): PodRule {
    return { nodeNames: this.nodeNames };
  }
}
