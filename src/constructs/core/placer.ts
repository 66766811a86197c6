import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { PodRule } from './pod-rule';
import { SourceLocation, formatLocation } from '../../input/location';
import { KubeObject, LabelSelector } from '../../kubernetes/types';
import { PodSet } from '../../workloads/kinds/kind';

/** One set of pods in the app, as it is before any placement construct has touched it. */
export interface Workload {
  readonly object: ApiObject;
  readonly json: KubeObject;
  readonly pods: PodSet;
}

/** What a construct may ask about the rest of the app. */
export interface AppView {
  /** The workloads that a construct is or holds. A scope leaves DaemonSets out. */
  workloadsIn(construct: IConstruct): Workload[];
  /** The workloads in a namespace whose pods a selector matches, and that may share a cluster with `neighbour`. */
  workloadsSelected(selector: LabelSelector, namespace: string, neighbour: ApiObject): Workload[];
  objectsOfKind(kind: string): { readonly object: ApiObject; readonly json: KubeObject }[];
  /** The constructs whose rules apply to an object. */
  placersOf(object: ApiObject): readonly Placer[];
  /** The workload once all constructs have had their say. */
  placedPods(workload: Workload): PodSet;
}

/** A placement construct, as the machinery sees it. */
export interface Placer extends IConstruct {
  readonly _location: SourceLocation;
  _ruleFor(workload: Workload, app: AppView): PodRule;
}

/** A rule that cannot be applied. The message says why, and gives the cure. */
export class PlacementFault extends Error {}

export function describePlacer(placer: Pick<Placer, 'node' | '_location'>): string {
  const line = placer._location.file === undefined ? '' : ` (${formatLocation(placer._location)})`;
  return `${placer.constructor.name} "${placer.node.path}"${line}`;
}
