import { Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { Arguments } from './core/arguments';
import { callSiteOf } from './core/call-site';
import { Placement } from './placement';
import { ClusterCheckOptions, SchedulabilityCheck } from './schedulability-check';
import { SourceLocation } from '../input/location';

/** A cluster that a platform runs, with the promise that apps on it are held to. */
export interface TargetCluster extends ClusterCheckOptions {
  /** The cluster's name. Its check is the app's child `cluster-NAME`. */
  readonly name: string;
}

/** Properties of `PlatformTemplate`. */
export interface PlatformTemplateProps {
  /** The clusters that the chart goes to. It is checked against each. */
  readonly clusters: TargetCluster[];
}

const templateOfCheck = new WeakMap<IConstruct, unknown>();

/**
 * A platform's clusters, pools and default rules, for an app team to apply to a chart in one line.
 *
 * Extend it, and make the pools and rules its children, with `[this.chart]` as their workloads.
 * All charts that apply the template share one check for each cluster, since they share its nodes.
 */
export abstract class PlatformTemplate extends Construct {
  /** The chart that the template applies to. */
  public readonly chart: Chart;
  /** @internal */
  public readonly _location: SourceLocation;
  private readonly arguments = new Arguments(this);
  private readonly checks = new Map<string, SchedulabilityCheck>();

  protected constructor(chart: Chart, id: string, props: PlatformTemplateProps) {
    super(chart, id);
    this._location = callSiteOf(new.target);
    this.chart = chart;
    for (const { name, ...options } of this.arguments.list('clusters', props.clusters)) {
      if (!name || this.checks.has(name)) {
        this.arguments.reject('give each cluster a name of its own');
      }
      this.checks.set(name, this.joinCheck(name, options));
    }
  }

  /** The check against one of the clusters. */
  public check(cluster: string): SchedulabilityCheck {
    return this.checks.get(cluster) ?? this.arguments.reject(`there is no cluster "${cluster}"; there are ${[...this.checks.keys()].join(', ')}`);
  }

  /**
   * Leaves a workload out of the default rules. It is still checked.
   *
   * @param workload the workload, or a scope of workloads
   * @param ruleIds the ids of some of the template's rules; by default, all of them
   */
  public exempt(workload: IConstruct, ruleIds?: string[]): void {
    const known = this.node.children.map(({ node }) => node.id).join(', ');
    const rules = ruleIds?.map((id) => this.node.tryFindChild(id) ?? this.arguments.reject(`there is no rule "${id}"; there are ${known}`));
    Placement.exempt(this.arguments.inThisApp('workload', workload), rules ?? [this]);
  }

  private joinCheck(name: string, options: ClusterCheckOptions): SchedulabilityCheck {
    const app = this.node.root as Construct;
    const id = `cluster-${name}`;
    const shared = app.node.tryFindChild(id) as SchedulabilityCheck | undefined;
    if (!shared) {
      const check = new SchedulabilityCheck(app, id, { ...options, charts: [this.chart] });
      templateOfCheck.set(check, this.constructor);
      return check;
    }
    if (templateOfCheck.get(shared) !== this.constructor) {
      this.arguments.reject(`something else in the app is already called "${id}"; give the cluster another name`);
    }
    shared.addChart(this.chart);
    return shared;
  }
}
