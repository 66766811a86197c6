/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only the format that it writes */
import { formatJson } from './json';
import { FormatOptions, ReportFormat } from './options';
import type { CheckResult } from '../analysis/check';
import type { Headroom } from '../analysis/report';

export { type FormatOptions, REPORT_FORMATS, type ReportFormat } from './options';
export { writeOutput } from './write-output';

/** The whole report, with a newline at its end. */
export function formatReport(result: CheckResult, format: ReportFormat, options: FormatOptions = {}): string {
  const { report } = result;
  switch (format) {
    case 'json': return formatJson(report);
    case 'text': return (require('./text') as typeof import('./text')).formatText(report, options);
    case 'html': return (require('./html') as typeof import('./html')).formatHtml(report, result.layout());
    case 'sarif': return (require('./sarif') as typeof import('./sarif')).formatSarif(report);
    case 'junit': return (require('./junit') as typeof import('./junit')).formatJunit(report, options);
  }
}

export function formatHeadroom(headroom: Headroom, format: 'text' | 'json', options: FormatOptions = {}): string {
  return format === 'json' ? formatJson(headroom) : (require('./text') as typeof import('./text')).formatHeadroomText(headroom, options);
}
