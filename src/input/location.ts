/** Where something was written. */
export interface SourceLocation {
  /** A manifest, or the source file that made a placement construct. */
  readonly file?: string;
  /** The line in that file, from 1. */
  readonly line?: number;
  /** The path of the construct, in a cdk8s app. */
  readonly constructPath?: string;
}

export function formatLocation({ file, line, constructPath }: SourceLocation): string {
  return file === undefined ? constructPath ?? '' : `${file}${line === undefined ? '' : `:${line}`}`;
}
