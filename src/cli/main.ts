#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { fail, run } from './program';
import { fileError } from '../input/text-file';

// A check is over in a second or so, and on two cores V8's optimizer takes much of that. With less to inline, it is done a tenth sooner.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=250');

// A reader such as `head` may close the pipe early, and the verdict's exit code still stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(fileError(error, 'written', 'standard output')));

run(process.argv.slice(2));
