import { FailOn } from '../analysis/options';

export const REPORT_FORMATS = ['text', 'json', 'html', 'sarif', 'junit'] as const;

export type ReportFormat = typeof REPORT_FORMATS[number];

export interface FormatOptions {
  /** Text: use a terminal's colours. Off by default. */
  readonly color?: boolean;
  /** Text: the columns to fit in. 80 by default. */
  readonly width?: number;
  /** Text: leave nothing out, however long the report gets. */
  readonly verbose?: boolean;
  /** JUnit: which findings are failed tests. Errors by default. */
  readonly failOn?: FailOn;
}
