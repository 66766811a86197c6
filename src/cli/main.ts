#!/usr/bin/env node
import { fail, run } from './program';
import { fileError } from '../input/text-file';

// A reader such as `head` may close the pipe early, and the verdict's exit code still stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(fileError(error, 'written', 'standard output')));

run(process.argv.slice(2));
