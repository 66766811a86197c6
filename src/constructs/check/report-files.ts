import { extname, relative, resolve } from 'node:path';
import { loadEngine } from './load-engine';
import type { CheckResult } from '../../analysis/check';
import type { FailOn } from '../../analysis/options';
import type { ReportFormat } from '../../report';

const FORMATS = new Map<string, ReportFormat>([['.txt', 'text'], ['.json', 'json'], ['.html', 'html'], ['.sarif', 'sarif'], ['.xml', 'junit']]);

/** Why a report cannot go to this file; undefined if it can. */
export function faultInReportFile(file: string, outdir: string | undefined): string | undefined {
  const extension = extname(String(file)).toLowerCase();
  if (!FORMATS.has(extension)) {
    return `the report file "${file}" must end in one of ${[...FORMATS.keys()].join(', ')}, which says its format`;
  }
  const isInOutdir = outdir !== undefined && !relative(resolve(outdir), resolve(file)).startsWith('..');
  return isInOutdir && extension === '.json' ? `kubectl apply -f ${outdir} would take "${file}" for a manifest; write the report outside that folder` : undefined;
}

export function writeReportFile(result: CheckResult, file: string, failOn: FailOn | undefined): void {
  const { formatReport, writeOutput } = loadEngine();
  writeOutput(formatReport(result, FORMATS.get(extname(file).toLowerCase())!, { failOn }), file);
}
