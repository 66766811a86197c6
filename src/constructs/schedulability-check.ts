import { ApiObject, App, Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { loadEngine } from './check/load-engine';
import { faultInReportFile, writeReportFile } from './check/report-files';
import { Arguments } from './core/arguments';
import { callSiteOf } from './core/call-site';
import { Rendering } from './core/rendering';
import { Synthesis } from './core/synthesis';
import type { CheckInput, CheckResult } from '../analysis/check';
import { CheckOptions } from '../analysis/options';
import { Headroom, Report } from '../analysis/report';
import { InputError } from '../input/input-error';
import { SourceLocation } from '../input/location';
import { NodeInventory } from '../inventory/node-inventory';
import { CustomKind } from '../workloads/kinds';

/** A cluster, and what to check against it. */
export interface ClusterCheckOptions extends CheckOptions {
  /** The cluster's nodes, and what already runs on them. */
  readonly inventory: NodeInventory;
  /**
   * Files to write the report to at each synth, passed or not. The ending gives the format: `.txt`, `.json`, `.html`, `.sarif`, or `.xml` for JUnit.
   *
   * @default - none
   */
  readonly reportFiles?: string[];
}

/** Properties of `SchedulabilityCheck`. */
export interface SchedulabilityCheckProps extends ClusterCheckOptions {
  /**
   * The charts that go to this cluster.
   *
   * @default - everything in the check's scope
   */
  readonly charts?: Chart[];
  /**
   * Custom resources whose pods to count. As with `Placement.registerKind`, the whole app learns them.
   *
   * @default - none
   */
  readonly customKinds?: CustomKind[];
}

/** Which finding on a workload to accept, and why. */
export interface AcceptOptions {
  /** The finding's rule id. */
  readonly rule: string;
  /** Why it is acceptable; the report lists it. */
  readonly reason: string;
  /**
   * Accept it only in this what-if, named as in the finding; an empty string is the first deployment.
   *
   * @default - wherever it arises
   */
  readonly scenario?: string;
}

/** Stops a synth, before any manifest is written, if pods would stay Pending on a cluster. It never changes the manifests. */
export class SchedulabilityCheck extends Construct {
  /** @internal */
  public readonly _location: SourceLocation;
  private readonly arguments = new Arguments(this);
  private readonly covered: IConstruct[];
  private readonly accepted: { readonly workload: IConstruct; readonly options: AcceptOptions }[] = [];

  public constructor(scope: Construct, id: string, private readonly props: SchedulabilityCheckProps) {
    super(scope, id);
    this._location = callSiteOf(new.target);
    if (typeof props?.inventory?.addPool !== 'function') {
      this.arguments.reject('inventory must be a NodeInventory, from new NodeInventory() or NodeInventory.fromFiles()');
    }
    for (const file of props.reportFiles ?? []) {
      const fault = faultInReportFile(file, (this.node.root as Partial<App>).outdir);
      if (fault) {
        this.arguments.reject(fault);
      }
    }
    this.covered = props.charts === undefined ? [scope] : this.arguments.constructs('charts', props.charts);
    const synthesis = Synthesis.of(this);
    synthesis.registry.addKinds(props.customKinds ?? []);
    synthesis.registry.clusters.push((object) => this.covers(object));
    synthesis.addValidation(this, (rendering) => this.failures(rendering));
  }

  /** Adds a chart to those that go to this cluster. */
  public addChart(chart: Chart): void {
    this.covered.push(this.arguments.inThisApp('chart', chart));
  }

  /** Lets one finding on one workload pass. The report lists it, with the reason. */
  public accept(workload: IConstruct, options: AcceptOptions): void {
    if (!options?.rule || !options.reason?.trim()) {
      this.arguments.reject('accept needs the finding\'s rule id, and a reason');
    }
    this.accepted.push({ workload: this.arguments.inThisApp('workload', workload), options });
  }

  /** Checks the app as it is now. It throws for faulty input, and never for a finding. */
  public report(): Report {
    return this._run().report;
  }

  /** How many more replicas of a workload fit, and what runs out first. */
  public headroom(workload: IConstruct): Headroom {
    const rendering = Synthesis.of(this).renderValid();
    return loadEngine().headroomOf(this.input(rendering), this._idOf(workload, rendering));
  }

  /** @internal */
  public _run(rendering = Synthesis.of(this).renderValid()): CheckResult {
    const { checkManifests, explainPlusSpread } = loadEngine();
    return explainPlusSpread(checkManifests(this.input(rendering)), this.objects(rendering), rendering);
  }

  /** @internal */
  public _idOf(workload: IConstruct, rendering: Rendering): string {
    return loadEngine().workloadIdOf(this.arguments.inThisApp('workload', workload), rendering, (cause) => this.arguments.reject(cause));
  }

  private covers(construct: IConstruct): boolean {
    return construct.node.scopes.some((scope) => this.covered.includes(scope));
  }

  private objects(rendering: Rendering): ApiObject[] {
    return [...new Set(this.covered.flatMap((scope) => rendering.objectsIn(scope)))];
  }

  private input(rendering: Rendering): CheckInput {
    const { manifestsFor, resolveInventory } = loadEngine();
    const { inventory, charts, customKinds, reportFiles, ...options } = this.props;
    const accepted = this.accepted.map((acceptance) => ({ ...acceptance.options, workload: this._idOf(acceptance.workload, rendering) }));
    return {
      manifests: manifestsFor(this.objects(rendering), rendering),
      inventory: resolveInventory(inventory, this.covered),
      options: { ...options, accept: [...options.accept ?? [], ...accepted] },
      customKinds: rendering.registry.customKinds,
    };
  }

  private failures(rendering: Rendering): string[] {
    // The constructs report their own faults, and without their rules a verdict would mislead.
    if (this.objects(rendering).some((object) => rendering.placed(object).faults.length > 0)) {
      return [];
    }
    try {
      const { formatReport } = loadEngine();
      const result = this._run(rendering);
      this.props.reportFiles?.forEach((file) => writeReportFile(result, file, this.props.failOn));
      if (!result.report.passed) {
        return [`The app does not pass the check "${this.node.path}".\n\n${formatReport(result, 'text')}`];
      }
      if (result.report.findings.length > 0) {
        // `cdk8s synth` hides an app's standard output, and shows its standard error.
        console.warn(`[${this.node.path}]\n${formatReport(result, 'text')}`);
      }
      return [];
    } catch (error) {
      if (error instanceof InputError) {
        return [error.message];
      }
      throw error;
    }
  }
}
