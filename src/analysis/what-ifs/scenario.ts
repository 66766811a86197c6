import { Taint } from '../../kubernetes/types';
import { Workload } from '../../workloads/workload';
import { Verdict } from '../report';
import { DeploymentSearch } from '../search/deployment-search';
import { Simulation } from '../simulation/simulation';

export type ScenarioKind = 'rollout' | 'drain' | 'lose' | 'taint' | 'scale' | 'peak';

/** One way for a what-if to happen. */
export interface Variant {
  /** Opens a finding's message, such as `When node-1 is drained`. */
  readonly when: string;
  /** The nodes that it strikes. */
  readonly nodes: readonly number[];
  begin(simulation: Simulation): void;
  /** For an event that strikes many nodes: the same, but on no others than these. */
  beginAmong?(simulation: Simulation, nodes: ReadonlySet<number>): void;
}

export interface Scenario {
  readonly kind: ScenarioKind;
  readonly target: string;
  /** The one that is updated or scaled. */
  readonly workload?: Workload;
  /** Names it in findings and acceptances. Scenarios that come from one promise share it. */
  readonly label: string;
  /** All of these must end well. It is asked in the state from which they begin, where pools may have grown. */
  readonly variants: () => readonly Variant[];
  /** Its progress is no part of a state's fingerprint, so no search through it is exhaustive. */
  readonly sampledOnly?: boolean;
  /** The same event on alike nodes: what befalls those in one run befalls the named ones in another. */
  readonly mirrors?: readonly Variant[];
  readonly alike?: string[];
  /** The NoExecute taint by which pods leave, and how long after the event it comes. */
  readonly eviction?: { readonly taint: Taint; readonly afterSeconds: number };
  /** Whether a bound shows that every run from the present state ends well, so that none need be made. */
  readonly endsWellFromHere?: () => boolean;
  /** A verdict that a bound proves. It is asked in the model's start state. */
  bound?(deployment: DeploymentSearch): Verdict | undefined;
}
