import { quote } from 'shell-quote';
import { labelArguments } from './kubelet-labels';
import { formatTaint } from '../../kubernetes/taints';
import { Labels, Taint } from '../../kubernetes/types';

export interface ScriptOptions {
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  /** Without names or a selector, the script takes the names as its arguments. */
  readonly nodeNames?: readonly string[];
  readonly selector?: string;
  readonly timeoutSeconds?: number;
}

const DEFAULT_TIMEOUT_SECONDS = 300;

/** A POSIX shell script that can be run again and again. It polls, since `kubectl wait --for=create` needs kubectl 1.31. */
export function kubectlScript({ labels, taints, nodeNames, selector, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: ScriptOptions): string {
  const change = (verb: string, words: string[]): string[] => (words.length > 0 ? [`  kubectl ${verb} nodes "$target" --overwrite ${quote(words)}`] : []);
  const targets = selector === undefined ? nodeNames : [`--selector=${selector}`];
  return [
    '#!/bin/sh',
    '# Waits for each node to register, and then marks it. It is safe to run again.',
    'set -eu',
    targets ? `set -- ${quote(targets)}` : '[ "$#" -gt 0 ] || { echo "usage: $0 NODE..." >&2; exit 2; }',
    'for target in "$@"; do',
    '  waited=0',
    '  while :; do',
    '    found=$(kubectl get nodes "$target" --ignore-not-found --output=name)',
    '    [ -z "$found" ] || break',
    `    [ "$waited" -lt ${timeoutSeconds} ] || { echo "no node registered as $target in $waited seconds" >&2; exit 1; }`,
    '    sleep 1',
    '    waited=$((waited + 1))',
    '  done',
    // Taints go first, so that no node is ever in the pool without them.
    ...change('taint', taints.map(formatTaint)),
    ...change('label', labelArguments(labels)),
    'done',
    '',
  ].join('\n');
}
