import { SourceLocation, formatLocation } from './location';

/** A fault in what the user gave us. It is shown without a stack trace, and the command line exits with 2. */
export class InputError extends Error {
  public constructor(cause: string, public readonly location: SourceLocation = {}) {
    super([formatLocation(location), cause].filter(Boolean).join(': '));
    this.name = 'InputError';
  }
}
