import { Catalog } from './catalog';
import { KubernetesVersion } from '../kubernetes/version';

/** What it takes to turn a pod template into a pod. */
export interface Context {
  readonly catalog: Catalog;
  readonly version: KubernetesVersion;
  /** Sentences for the report; readers add to it. */
  readonly assumptions: Set<string>;
}
