import { Scenario, Variant } from './scenario';
import { InputError } from '../../input';
import { distinct, groupBy, maxOf, range } from '../../kubernetes/collections';
import { ZONE_LABEL, labelValue } from '../../kubernetes/labels';
import { likelyIntent } from '../../kubernetes/spelling';
import { formatTaint, parseTaint } from '../../kubernetes/taints';
import { isAtLeast } from '../../kubernetes/version';
import { ClusterNode } from '../../scheduler/cluster-node';
import { Model } from '../model/build-model';
import { WhatIfs } from '../options';
import { nodeClasses } from '../search/symmetry';
import { UNREACHABLE_TAINTS, addTaint, loseNodes, startDrain, startUpgrade } from '../simulation/evictions';
import { Simulation } from '../simulation/simulation';

/** A kind of event that strikes nodes. */
interface Strike extends Pick<Scenario, 'kind' | 'eviction'> {
  readonly verb: string;
  begin(simulation: Simulation, nodes: readonly number[]): void;
}

const MOST_MIRRORS_OF_A_SET = 8;

export function namedNodesOf({ drain = [], lose = [], taint = [] }: WhatIfs): string[] {
  return [...drain, ...lose.flatMap(({ nodes }) => nodes), ...taint.map(({ node }) => node)];
}

export function nodeScenarios(model: Model, whatIfs: WhatIfs): Scenario[] {
  const { drain = [], lose = [], taint = [], drainEachNode, loseAnyNode, loseAnyZone } = whatIfs;
  const nodes = new NodeScenarios(model);
  const draining: Strike = { kind: 'drain', verb: 'drained', begin: (simulation, [node]) => startDrain(simulation, node) };
  const afterSeconds = whatIfs.nodeMonitorGraceSeconds ?? (isAtLeast(model.context.version, 32) ? 50 : 40);
  const losing: Strike = { kind: 'lose', verb: 'lost', begin: loseNodes, eviction: { taint: UNREACHABLE_TAINTS[1], afterSeconds } };
  return [
    ...drain.map((name) => nodes.named(draining, [name], `drain ${name}`)),
    ...(drainEachNode ? [...nodes.each(draining, 'drain each node'), nodes.upgrade('drain each node')] : []),
    ...lose.map((loss) => nodes.named(losing, distinct(loss.nodes), `lose ${loss.nodes.join()}`)),
    ...(loseAnyNode ? nodes.each(losing, 'lose any node') : []),
    ...(loseAnyZone ? nodes.eachZone(losing, 'lose any zone') : []),
    ...taint.map((addition) => nodes.named(tainting(addition.taint), [addition.node], `taint ${addition.node} ${addition.taint}`)),
  ];
}

function tainting(text: string): Strike {
  const taint = parseTaint(text);
  if (!taint) {
    throw new InputError(
      `"${text}" is not a taint; write KEY[=VALUE]:EFFECT, with the effect NoSchedule, PreferNoSchedule or NoExecute`,
    );
  }
  const eviction = taint.effect === 'NoExecute' ? { taint, afterSeconds: 0 } : undefined;
  return {
    kind: 'taint',
    verb: `tainted ${formatTaint(taint)}`,
    eviction,
    begin: (simulation, [node]) => addTaint(simulation, node, taint),
  };
}

class NodeScenarios {
  private readonly names: readonly string[];
  private groups?: number[][];

  public constructor(private readonly model: Model) {
    this.names = model.simulation.cluster.nodes.map(({ name }) => name);
  }

  public named(strike: Strike, names: readonly string[], label: string): Scenario {
    const nodes = names.map((name) => this.indexOf(name));
    const groups = nodes.map((node) => this.alikeGroups().find((group) => group.includes(node))!);
    const turns = Math.min(
      maxOf(groups, ({ length }) => length),
      nodes.length === 1 ? Infinity : MOST_MIRRORS_OF_A_SET,
    );
    const mirrors = range(Math.max(0, turns - 1)).map((turn) => {
      const image = nodes.map((node, index) => groups[index][(groups[index].indexOf(node) + turn + 1) % groups[index].length]);
      return this.variant(strike, image, `${this.list(image)} (like ${names.join(', ')})`);
    });
    return {
      kind: strike.kind,
      eviction: strike.eviction,
      target: names.join(),
      label,
      variants: () => [this.variant(strike, nodes)],
      mirrors,
    };
  }

  public each(strike: Strike, label: string): Scenario[] {
    const { kind, eviction } = strike;
    const present = this.alikeGroups().map((group): Scenario => {
      const [target, ...alike] = group.map((node) => this.names[node]);
      return { kind, eviction, target, alike, label, variants: () => group.map((node) => this.variant(strike, [node])) };
    });
    const added = this.model.input.inventory.autoscaledPools.map(({ name }): Scenario => {
      const variants = (): Variant[] =>
        this.nodesWhere(({ pool }, index) => pool === name && index >= this.names.length).map((node) =>
          this.variant(strike, [node], `a new node of ${name}`),
        );
      return { kind, eviction, target: `new nodes of ${name}`, label, variants };
    });
    return [...present, ...added];
  }

  /** Each drain begins where the one before left the pods. */
  public upgrade(label: string): Scenario {
    const variants = (): Variant[] => [
      { when: 'When the nodes are drained in turn', nodes: this.nodesWhere(() => true), begin: startUpgrade },
    ];
    return { kind: 'drain', target: 'all', label, variants, sampledOnly: true };
  }

  public eachZone({ kind, eviction, begin }: Strike, label: string): Scenario[] {
    const { nodes, autoscaledPools } = this.model.input.inventory;
    const zones = distinct(
      [...nodes, ...autoscaledPools.flatMap(({ templates }) => templates)].map(({ labels }) => labelValue(labels, ZONE_LABEL)),
    );
    if (zones.includes(undefined)) {
      this.model.context.assumptions.add(`Nodes without the label ${ZONE_LABEL} are taken to be one zone.`);
    }
    return zones.map((zone) => {
      const variants = (): Variant[] => {
        const members = this.nodesWhere(({ labels }) => labels[ZONE_LABEL] === zone);
        const strikeZone = (simulation: Simulation, among?: ReadonlySet<number>): void => {
          simulation.journal.set(simulation, 'mayAdd', ({ labels }) => labels[ZONE_LABEL] !== zone);
          begin(simulation, members.filter((node) => among?.has(node) ?? true));
        };
        return [
          {
            when: `When ${zone === undefined ? 'the nodes without a zone are' : `zone ${zone} is`} lost`,
            nodes: members,
            begin: strikeZone,
            beginAmong: strikeZone,
          },
        ];
      };
      return { kind, eviction, target: zone ?? 'no zone', label, variants };
    });
  }

  private nodesWhere(test: (node: ClusterNode, index: number) => boolean): number[] {
    return this.model.simulation.cluster.nodes.flatMap((node, index) => (test(node, index) ? index : []));
  }

  private variant(strike: Strike, nodes: readonly number[], subject = this.list(nodes)): Variant {
    return {
      when: `When ${subject} ${nodes.length === 1 ? 'is' : 'are'} ${strike.verb}`,
      nodes,
      begin: (simulation) => strike.begin(simulation, nodes),
    };
  }

  private list(nodes: readonly number[]): string {
    return nodes.map((node) => this.names[node]).join(', ');
  }

  /** Nodes of one class that also start with the same pods. */
  private alikeGroups(): number[][] {
    if (!this.groups) {
      const { nodes, podsOn } = this.model.simulation.cluster;
      const classOf = nodeClasses(this.model);
      const residentsOn = (node: number): number[] => podsOn[node].map(({ identity }) => identity).sort((a, b) => a - b);
      this.groups = [...groupBy(range(this.names.length), (node) => `${classOf(nodes[node])} ${residentsOn(node).join()}`).values()];
    }
    return this.groups;
  }

  private indexOf(name: string): number {
    const index = this.names.indexOf(name);
    if (index < 0) {
      const meant = likelyIntent(name, this.names);
      throw new InputError(
        `the inventory has no node "${name}"; ${meant ? `did you mean "${meant}"?` : `it has ${this.names.slice(0, 5).join(', ')}${this.names.length > 5 ? ' and more' : ''}`}`,
      );
    }
    return index;
  }
}
