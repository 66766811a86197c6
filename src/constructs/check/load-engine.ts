/** An app that only places workloads does not wait for the checker to load. */
export function loadEngine(): typeof import('./engine') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./engine');
}
