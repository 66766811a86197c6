import { CheckOptions } from './options';
import { Manifest } from '../input';
import { Inventory } from '../inventory/model';
import { CustomKind } from '../workloads/kinds';

export interface CheckInput {
  readonly manifests: readonly Manifest[];
  readonly inventory: Inventory;
  readonly options?: CheckOptions;
  readonly customKinds?: readonly CustomKind[];
  /** Told often what is going on, such as `drain node-7 (7 of 500)`; or, with no argument, that it still is. */
  readonly onProgress?: (activity?: string) => void;
}
