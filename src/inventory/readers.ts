export { readDaemonSet, readPod } from './formats/declared-pods';
export { readDocument, readFiles } from './read';
export { resolveDeclarations } from './resolve';
export { tidy } from '../input/tidy';
