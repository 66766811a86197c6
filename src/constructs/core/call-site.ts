import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SourceLocation } from '../../input/location';

function captureStack<T>(frames: number, below: Function, read: (holder: { stack?: unknown }) => T): T {
  const { stackTraceLimit } = Error;
  const holder = {};
  Error.stackTraceLimit = frames;
  Error.captureStackTrace(holder, below);
  Error.stackTraceLimit = stackTraceLimit;
  return read(holder);
}

/** Where `new constructor(...)` is being called. The stack is read as text, so that source maps apply. */
export function callSiteOf(constructor: Function): SourceLocation {
  const stack = captureStack(1, constructor, (holder) => String(holder.stack));
  const [, file, line] = /\n\s*at (?:.*? \()?(.+):(\d+):\d+\)?$/.exec(stack) ?? [];
  // From Python, Java or Go, the caller that we see is the jsii runtime.
  if (file === undefined || /[\\/](program|jsii-runtime)\.js$|[\\/]@jsii[\\/]/.test(file)) {
    return {};
  }
  return { file: relative(process.cwd(), file.startsWith('file:') ? fileURLToPath(file) : file), line: Number(line) };
}

/** The nearest callers, as `Type.method`. */
export function callers(frames: number): string[] {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => `${site.getTypeName()}.${site.getFunctionName()}`);
  try {
    return captureStack(frames, callers, ({ stack }) => (Array.isArray(stack) ? stack : []));
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}
