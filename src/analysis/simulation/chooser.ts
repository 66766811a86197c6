import { Pod } from '../../scheduler/pod';

/** Decides wherever Kubernetes would decide by chance. A sampled run takes one option; an exhaustive search takes each in turn. */
export interface Chooser {
  /** Set while alike pods fill the cluster: where only room decides, the same number fit whichever node each takes. */
  readonly fillsEveryNode?: boolean;
  /** One of 0 to `count - 1`. */
  pickIndex(count: number): number;
  pickNode(nodes: Int32Array, pod: Pod): number;
}

/** Something that may happen next. It returns false, and changes nothing, if it cannot happen now. */
export type Action = (chooser: Chooser) => boolean;
