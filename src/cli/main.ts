#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { fail, run } from './program';
import { fileError } from '../input/text-file';

// A check is over in a second or so, and on two cores the hot loops wait for V8's optimizer. So it inlines less, and passes over
// code that is only warm. Each saves up to a tenth. Later releases of Node.js refuse the second flag.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=250');
if (process.version.startsWith('v20.')) {
  setFlagsFromString('--interrupt-budget=400000');
}

// A reader such as `head` may close the pipe early, and the verdict's exit code still stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(fileError(error, 'written', 'standard output')));

run(process.argv.slice(2));
