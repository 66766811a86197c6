export * from './analysis/options';
export * from './analysis/report';
export * from './cli/plugin';
export * from './constructs';
export * from './constructs/cluster';
export type { SourceLocation } from './input/location';
