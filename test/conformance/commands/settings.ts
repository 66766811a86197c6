export interface Settings {
  /** Runs of each case. */
  readonly runs: number;
  /** Control planes side by side. */
  readonly planes: number;
}
