import { Construct, IConstruct } from 'constructs';
import { Arguments } from './core/arguments';
import { callSiteOf } from './core/call-site';
import { AppView, Workload, describePlacer } from './core/placer';
import { PodRule } from './core/pod-rule';
import { faultInReach } from './core/reach';
import { isNameFor } from './core/registry';
import { Rendering } from './core/rendering';
import { Synthesis } from './core/synthesis';
import { SourceLocation } from '../input/location';
import { CustomKind } from '../workloads/kinds';

/** What every placement construct takes. */
export interface PlacementProps {
  /**
   * The workloads to place: cdk8s-plus workloads, API objects, an `Include` or a `Helm`, or a scope such as a `Chart`.
   *
   * A scope stands for all workloads under it at synth, apart from DaemonSets.
   */
  readonly workloads: IConstruct[];
}

/** What a rule takes that can be hard or soft. */
export interface SoftPlacementProps extends PlacementProps {
  /**
   * Make the rule a preference, which the scheduler drops rather than leave a pod waiting.
   *
   * @default false
   */
  readonly soft?: boolean;
}

/** What a rule takes that has a weight when it is soft. */
export interface WeightedPlacementProps extends SoftPlacementProps {
  /**
   * How much a soft rule counts against other preferences, from 1 to 100. It needs `soft: true`.
   *
   * @default 100
   */
  readonly weight?: number;
}

/** A rule on where the pods of some workloads belong. Rules only narrow, and merge in any order. */
export abstract class Placement extends Construct {
  /**
   * Leaves a workload, or all workloads under a scope, out of rules on a wider scope. A rule that names the workload still applies.
   *
   * @param workload the workload or scope
   * @param rules placement constructs, or constructs that hold them; by default, all
   */
  public static exempt(workload: IConstruct, rules?: IConstruct[]): void {
    Synthesis.of(workload).registry.exempt(workload, rules);
  }

  /**
   * Tells all constructs and checks of an app where a custom resource keeps its pods.
   *
   * @param scope any construct of the app
   * @param kind the custom resource's layout
   */
  public static registerKind(scope: IConstruct, kind: CustomKind): void {
    Synthesis.of(scope).registry.addKinds([kind]);
  }

  /** @internal */
  public readonly _location: SourceLocation;
  /** @internal */
  protected readonly _arguments = new Arguments(this);
  private readonly members = new Set<IConstruct>();

  protected constructor(scope: Construct, id: string) {
    super(scope, id);
    this._location = { ...callSiteOf(new.target), constructPath: this.node.path };
    Synthesis.of(this).addRuleValidation(this, (rendering) => this.faults(rendering));
  }

  /** Applies the rule to more workloads. */
  public addWorkloads(workloads: IConstruct[]): void {
    const synthesis = Synthesis.of(this);
    for (const workload of this._arguments.constructs('workloads', workloads)) {
      this.members.add(workload);
      synthesis.registry.addWorkload(workload, this);
      synthesis.hook(workload);
    }
  }

  /**
   * The rule for one set of pods. It may throw a PlacementFault, and must change nothing.
   *
   * @internal
   */
  public abstract _ruleFor(workload: Workload, app: AppView): PodRule;

  /**
   * Faults that show only in the whole app, as sentences that follow the workload's id.
   *
   * @internal
   */
  protected _faultsIn(_workload: Workload, _app: AppView): string[] {
    return [];
  }

  /**
   * The workloads that the rule applies to.
   *
   * @internal
   */
  protected _workloads(rendering: Rendering): Workload[] {
    const held = new Set([...this.members].flatMap((member) => rendering.workloadsIn(member)));
    return [...held].filter(({ object }) => rendering.placersOf(object).includes(this));
  }

  /**
   * Whether the workload was passed itself, and not only under a scope.
   *
   * @internal
   */
  protected _names({ object }: Workload): boolean {
    return object.node.scopes.some((scope) => this.members.has(scope) && isNameFor(scope, object));
  }

  private faults(rendering: Rendering): string[] {
    const name = describePlacer(this);
    const faults = [...this.members].flatMap((member) => faultInReach(this, member, rendering) ?? []).map((fault) => `${name} ${fault}`);
    for (const workload of this._workloads(rendering)) {
      const unmerged = rendering.placed(workload.object).faults;
      const merging = unmerged.filter(({ placer }) => placer === this).map(({ message }) => message);
      const others = unmerged.length > 0 ? [] : this._faultsIn(workload, rendering);
      if (!Synthesis.of(this).hookObject(workload.object)) {
        others.push('its toJson is overridden outside JavaScript, so the rule cannot be written. Use addJsonPatch instead of the override.');
      }
      faults.push(...merging, ...others.map((fault) => `${name} cannot place ${workload.pods.id}: ${fault}`));
    }
    return [...new Set(faults)];
  }
}
