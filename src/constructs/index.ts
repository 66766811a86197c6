export * from './placement';
export type { CustomKind } from '../workloads/kinds';
