export * from './analysis/options';
export * from './analysis/report';
export type { SourceLocation } from './input/location';
