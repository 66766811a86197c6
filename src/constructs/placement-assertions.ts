import { IConstruct } from 'constructs';
import { loadEngine } from './check/load-engine';
import { Rendering } from './core/rendering';
import { Synthesis } from './core/synthesis';
import { SchedulabilityCheck } from './schedulability-check';
import type { CheckResult } from '../analysis/check';
import { Layout, NodeLayout } from '../analysis/layout-types';
import { HOSTNAME_LABEL, ZONE_LABEL, labelValue } from '../kubernetes/labels';
import { formatRequirements, matchesSelector, requirementsOf } from '../kubernetes/selectors';

const MOST_NAMES_SHOWN = 5;

function fail(message: string): never {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every app loads this file, and only tests need the module
  throw new (require('node:assert') as typeof import('node:assert')).AssertionError({ message });
}

function refuse(culprits: readonly string[], message: (names: string) => string): void {
  if (culprits.length > 0) {
    fail(message(loadEngine().someOf([...new Set(culprits)], MOST_NAMES_SHOWN)));
  }
}

/**
 * Assertions on where pods go, for an app's own tests in any test framework. Each throws if it does not hold.
 *
 * `runsOnlyOn` and `neverRunsOn` look at every node that is open to the pods. The others look at the worst run found.
 */
export class PlacementAssertions {
  /** Checks the app as it is now. */
  public static of(check: SchedulabilityCheck): PlacementAssertions {
    return new PlacementAssertions(check, Synthesis.of(check).renderValid());
  }

  private readonly result: CheckResult;
  private readonly layout: Layout;

  private constructor(private readonly check: SchedulabilityCheck, private readonly rendering: Rendering) {
    this.result = check._run(rendering);
    this.layout = this.result.layout();
  }

  /** The check passes. */
  public passes(): void {
    if (!this.result.report.passed) {
      fail(loadEngine().formatReport(this.result, 'text'));
    }
  }

  /** The report has a finding of this rule, on this workload if one is given. */
  public hasFinding(rule: string, workload?: IConstruct): void {
    const id = workload && this.check._idOf(workload, this.rendering);
    const findings = this.result.report.findings.filter((finding) => id === undefined || [finding.workload, ...finding.sameCause].includes(id));
    if (!findings.some((finding) => finding.rule === rule)) {
      const found = [...new Set(findings.map((finding) => finding.rule))].join(', ') || 'none';
      fail(`there is no finding ${rule}${id ? ` on ${id}` : ''}; found: ${found}`);
    }
  }

  /** The node of each of the workload's pods that has one. */
  public nodesOf(workload: IConstruct): string[] {
    return this.hostsOf(this.idOf(workload)).map(({ name }) => name);
  }

  /** The workload can land only on nodes that have all these labels. */
  public runsOnlyOn(workload: IConstruct, labels: { [key: string]: string }): void {
    this.refuseOpenNodes(workload, labels, false);
  }

  /** The workload can land on no node that has all these labels. */
  public neverRunsOn(workload: IConstruct, labels: { [key: string]: string }): void {
    this.refuseOpenNodes(workload, labels, true);
  }

  /** No node has more than so many of the workload's pods. */
  public hasAtMostPerNode(workload: IConstruct, pods: number): void {
    const id = this.placedIdOf(workload);
    const crowded = this.layout.nodes.filter((node) => podsOn(node, id) > pods);
    refuse(crowded.map(({ name }) => name), (names) => `${id} has more than ${pods} of its pods on ${names}`);
  }

  /** The workload's pods are in at least so many zones. */
  public spansZones(workload: IConstruct, zones: number): void {
    const id = this.placedIdOf(workload);
    const spanned = this.domainsOf(id, ZONE_LABEL);
    if (spanned.size < zones) {
      fail(`${id} spans ${spanned.size} zones (${[...spanned].join(', ')}), and not ${zones}`);
    }
  }

  /** Each pod of the workload shares a node, or a value of `topologyKey`, with a pod of the target. */
  public isCoLocatedWith(workload: IConstruct, target: IConstruct, topologyKey: string = HOSTNAME_LABEL): void {
    const [id, targetId] = [this.placedIdOf(workload), this.placedIdOf(target)];
    refuse(this.hostsBy(id, targetId, topologyKey, false), (names) => `${id} is on ${names}, with no pod of ${targetId} in the same ${topologyKey}`);
  }

  /** No pod of the workload shares a node, or a value of `topologyKey`, with a pod of the target. */
  public isApartFrom(workload: IConstruct, target: IConstruct, topologyKey: string = HOSTNAME_LABEL): void {
    const [id, targetId] = [this.placedIdOf(workload), this.placedIdOf(target)];
    refuse(this.hostsBy(id, targetId, topologyKey, true), (names) => `${id} is on ${names}, with a pod of ${targetId} in the same ${topologyKey}`);
  }

  private idOf(workload: IConstruct): string {
    const id = this.check._idOf(workload, this.rendering);
    if (!this.result.report.workloads.some((result) => result.id === id)) {
      fail(`the check "${this.check.node.path}" does not cover ${id}`);
    }
    return id;
  }

  // Pods that wait are on no node, so they would pass any test of their nodes.
  private placedIdOf(workload: IConstruct): string {
    const id = this.idOf(workload);
    const { desired, placed, message } = this.result.report.workloads.find((result) => result.id === id)!;
    if (placed < desired) {
      fail(`only ${placed} of the ${desired} pods of ${id} get a node${message ? `: ${message}` : ''}`);
    }
    return id;
  }

  private hostsOf(id: string): NodeLayout[] {
    return this.layout.nodes.flatMap((node) => Array<NodeLayout>(podsOn(node, id)).fill(node));
  }

  private domainsOf(id: string, topologyKey: string): Set<string | undefined> {
    return new Set(this.hostsOf(id).flatMap(({ labels }) => labelValue(labels, topologyKey) ?? []));
  }

  private hostsBy(id: string, targetId: string, topologyKey: string, withTarget: boolean): string[] {
    const domains = this.domainsOf(targetId, topologyKey);
    return this.hostsOf(id).filter(({ labels }) => domains.has(labelValue(labels, topologyKey)) === withTarget).map(({ name }) => name);
  }

  private refuseOpenNodes(workload: IConstruct, matchLabels: { [key: string]: string }, labelled: boolean): void {
    const id = this.placedIdOf(workload);
    const shutBy = this.layout.workloads.find((doors) => doors.workload === id)?.shutBy;
    const open = new Set(this.layout.groups.flatMap(({ nodes }, index) => (shutBy?.[index].length ? [] : nodes)));
    const wrong = this.layout.nodes.filter(({ name, labels }) => open.has(name) && matchesSelector({ matchLabels }, labels) === labelled);
    const wanted = formatRequirements(requirementsOf({ matchLabels }));
    refuse(wrong.map(({ name }) => name), (names) => `${id} can land on ${names}, ${labelled ? 'with' : 'without'} ${wanted}`);
  }
}

function podsOn({ pods }: NodeLayout, id: string): number {
  return pods.reduce((sum, { workload, count }) => sum + (workload === id ? count : 0), 0);
}
