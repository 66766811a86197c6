import { SourceLocation } from './location';
import { FieldPath } from '../kubernetes/objects';
import { KubeObject } from '../kubernetes/types';

/** One Kubernetes object, and where it came from. Lists are flattened, and null fields are gone. */
export interface Manifest {
  readonly object: KubeObject;
  /** Where the field was written, or else its nearest parent. It may be slow, so it is called only to report. */
  locate(path?: FieldPath): SourceLocation;
}
