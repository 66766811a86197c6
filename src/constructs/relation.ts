import { Construct, IConstruct } from 'constructs';
import { SET_OPERATORS } from './core/arguments';
import { identityOf, overreachOf } from './core/identity';
import { AppView, PlacementFault, Workload } from './core/placer';
import { PodTerm } from './core/pod-rule';
import { PodSelector } from './labels';
import { Placement, WeightedPlacementProps } from './placement';
import { HOSTNAME_LABEL, isDnsSubdomain } from '../kubernetes/labels';
import { PodAffinityTerm } from '../kubernetes/types';

/** What a rule takes that places workloads by where other pods are. Give either `target` or `selector`. */
export interface RelationProps extends WeightedPlacementProps {
  /**
   * The other workload, if it is in this app. It may be in another chart or namespace.
   *
   * @default - the pods that `selector` matches
   */
  readonly target?: IConstruct;
  /**
   * The other pods, if they are deployed elsewhere.
   *
   * @default - the pods of `target`
   */
  readonly selector?: PodSelector;
  /**
   * The namespaces in which `selector` looks.
   *
   * @default - each workload's own
   */
  readonly namespaces?: string[];
  /**
   * The node label that says what counts as the same place, such as `topology.kubernetes.io/zone`.
   *
   * @default 'kubernetes.io/hostname'
   */
  readonly topologyKey?: string;
}

/** A rule that places workloads by where other pods are. */
export abstract class Relation extends Placement {
  private readonly target?: IConstruct;
  private readonly term: PodAffinityTerm;
  private readonly weight?: number;

  protected constructor(scope: Construct, id: string, props: RelationProps) {
    super(scope, id);
    const { target, selector, namespaces } = props;
    if ((target === undefined) === (selector === undefined)) {
      this._arguments.reject('give either target, for a workload of this app, or selector, for pods that are deployed elsewhere');
    }
    if (target && namespaces) {
      this._arguments.reject('a target has its own namespace; remove namespaces');
    }
    this.target = target === undefined ? undefined : this._arguments.inThisApp('target', target);
    this.term = {
      topologyKey: this._arguments.labelKey('topologyKey', props.topologyKey ?? HOSTNAME_LABEL),
      ...(selector === undefined ? {} : this.selection(selector, namespaces)),
    };
    this.weight = this._arguments.weight(props);
    this.addWorkloads(props.workloads);
  }

  /**
   * The target's workloads; none if the rule has a selector.
   *
   * @internal
   */
  protected _targets(app: AppView): Workload[] {
    const targets = this.target ? app.workloadsIn(this.target) : [];
    if (this.target && targets.length === 0) {
      throw new PlacementFault(`the target "${this.target.node.path}" holds no workload. Pass the workload itself, or select its pods with selector.`);
    }
    return targets;
  }

  /**
   * A term for each of the target's workloads, or the one for the selector.
   *
   * @internal
   */
  protected _termsFor(workload: Workload, app: AppView): PodTerm[] {
    const { term, weight } = this;
    return !this.target ? [{ term, weight }] : this._targets(app).map((target) => ({
      term: { ...term, labelSelector: identityOf(target), namespaces: namespacesFor(workload, target) },
      weight,
      targetLabels: target.pods.template.metadata?.labels ?? {},
    }));
  }

  /** @internal */
  protected _faultsIn(_workload: Workload, app: AppView): string[] {
    const targets = this._targets(app);
    return targets.flatMap((target) => overreachOf(target, identityOf(target), app, (other) => targets.includes(other)));
  }

  private selection(selector: PodSelector, namespaces: string[] | undefined): Omit<PodAffinityTerm, 'topologyKey'> {
    const check = this._arguments;
    const matchLabels = check.labels('selector.matchLabels', selector.matchLabels);
    const matchExpressions = check.requirements('selector.matchExpressions', selector.matchExpressions, SET_OPERATORS);
    const hasLabels = Object.keys(matchLabels).length > 0;
    if (!hasLabels && matchExpressions.length === 0) {
      check.reject('the selector has no matchLabels or matchExpressions, so it would match every pod; write it as { matchLabels: { app: \'name\' } }');
    }
    const names = namespaces && [...new Set(check.list('namespaces', namespaces))].sort();
    for (const name of names ?? []) {
      if (typeof name !== 'string' || !isDnsSubdomain(name) || name.includes('.') || name.length > 63) {
        check.reject(`"${name}" is not a namespace's name; use up to 63 lower-case letters, digits and "-"`);
      }
    }
    return {
      labelSelector: { ...(hasLabels && { matchLabels }), ...(matchExpressions.length > 0 && { matchExpressions }) },
      namespaces: names,
    };
  }
}

/** Left out where both are sure to be in one namespace, so that the term stays right if `kubectl --namespace` or Kustomize moves them. */
function namespacesFor(workload: Workload, target: Workload): string[] | undefined {
  const areTogether = workload.pods.namespace === target.pods.namespace && workload.json.metadata?.namespace === target.json.metadata?.namespace;
  return areTogether ? undefined : [target.pods.namespace];
}
