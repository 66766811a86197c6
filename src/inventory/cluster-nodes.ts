import { ListedNode, PoolDeclaration } from './declarations';
import { Field } from './field';
import { AutoscaledPool, DedicatedPool, InventoryNode, MAX_NODES } from './model';
import { PoolContext, templatesOf } from './pool-templates';
import { providerPoolOf, withoutClusterId } from './well-known';
import { formatLocation } from '../input/location';
import { cached } from '../kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/labels';
import { hasLabels } from '../kubernetes/selectors';

/** A `DedicatedNodePool`, as it joins an inventory. */
export interface DedicatedPoolDeclaration extends DedicatedPool {
  readonly nodes?: PoolDeclaration;
}

/** The nodes of a cluster, as pools are added to those that were listed. No node is counted twice. */
export class ClusterNodes {
  public readonly nodes: InventoryNode[] = [];
  public readonly autoscaledPools: AutoscaledPool[] = [];
  /** The names of each pool's nodes. One of a dump stays in its first pool when a declared pool claims it. */
  public readonly namesInPool = new Map<string | undefined, Set<string>>();
  private readonly sourceOfNode = new Map<string, Field>();
  private readonly sourceOfPool = new Map<string, Field>();
  /** Indexes of the nodes that came from a dump, by their pool. */
  private readonly observedIn = new Map<string | undefined, number[]>();

  public constructor(listed: readonly ListedNode[], private readonly context: PoolContext) {
    listed.forEach(({ node, source }) => this.addNode(node, source));
  }

  public addPool(pool: PoolDeclaration): void {
    if (pool.name !== '') {
      // A condensed dump may show a pool that a provisioner's file declares.
      claim(this.sourceOfPool, 'pool', pool.observed ? `${pool.name} of the dump` : pool.name, pool.source);
    }
    this.grow(pool, this.observedMembers(pool));
  }

  /** The indexes of the pool's nodes that a dump holds. */
  public observedMembers({ name, observed, platform }: PoolDeclaration): readonly number[] {
    const shortName = platform === 'openshift' ? withoutClusterId(name) : name;
    return observed || name === '' ? [] : this.observedIn.get(name) ?? this.observedIn.get(shortName) ?? [];
  }

  public join({ nodes: pool, ...dedicated }: DedicatedPoolDeclaration): DedicatedPool {
    const isMember = (node: InventoryNode): boolean => hasLabels(node.labels, dedicated.labels);
    if (this.autoscaledPools.some(({ templates }) => templates.some(isMember))) {
      return { ...dedicated, mayBeEmpty: true };
    }
    const members = this.nodes.flatMap((node, index) => (isMember(node) ? [index] : []));
    const isDump = this.observedIn.size > 0;
    // A dump says what exists: only a pool that is planned or autoscaled may add to it.
    if (pool && (!isDump || dedicated.mayBeEmpty || members.length > 0)) {
      this.grow({ ...pool, yieldsToDump: isDump && (!dedicated.mayBeEmpty || pool.autoscale !== undefined) }, members);
    }
    return dedicated;
  }

  private grow(pool: PoolDeclaration, memberIndexes: readonly number[]): void {
    const members = memberIndexes.map((index) => (this.nodes[index] = { ...this.nodes[index], pool: pool.name }));
    members.forEach((member) => this.enrol(member));
    const wanted = pool.yieldsToDump && members.length > 0 ? pool.autoscale?.min ?? 0 : pool.count;
    const missing = Math.max(0, wanted - members.length);
    if (members.length > 0 && members.length !== pool.count && (!pool.autoscale || missing > 0)) {
      this.context.assumptions.add(`Pool ${pool.name} is declared with ${pool.count} nodes, and the inventory already holds ${members.length} of it, `
        + `so it is checked with ${members.length + missing}.`);
    }
    if (missing === 0 && !pool.autoscale && members.length > 0) {
      return;
    }
    const templates = templatesOf(pool, members, this.context);
    if (pool.autoscale) {
      const max = Math.max(pool.autoscale.max, members.length);
      const unborn = templates.map((template) => named(template, `${prefixOf(pool)}-new`));
      this.autoscaledPools.push({ name: pool.name, ...pool.autoscale, max, templates: unborn });
    }
    // Karpenter's fixed pools are of its smallest type, in each zone in turn.
    const cycle = pool.requirements ? templates.slice(0, new Set(templates.map(({ labels }) => labels[ZONE_LABEL])).size) : templates;
    const nextTemplate = templatePicker(cycle, members);
    let serial = members.length;
    for (let added = 0; added < missing; added++) {
      let name = pool.nodeNames?.[members.length + added];
      while (name === undefined || (!pool.nodeNames && this.sourceOfNode.has(name))) {
        name = `${prefixOf(pool)}-${++serial}`;
      }
      this.addNode(named(nextTemplate(), name), pool.source);
    }
  }

  private addNode(node: InventoryNode, source: Field): void {
    claim(this.sourceOfNode, 'node', node.name, source);
    if (this.nodes.length === MAX_NODES) {
      source.fail(`takes the inventory past the limit of ${MAX_NODES} nodes`);
    }
    if (node.observed) {
      // Condensing gives a suffix to the parts of a pool whose nodes differ.
      const pool = providerPoolOf(node.labels) ?? node.pool?.replace(/-v\d+$/, '');
      cached(this.observedIn, pool, (): number[] => []).push(this.nodes.length);
    }
    this.enrol(node);
    this.nodes.push(node);
  }

  private enrol({ name, pool }: InventoryNode): void {
    cached(this.namesInPool, pool, () => new Set<string>()).add(name);
  }
}

function claim(sources: Map<string, Field>, what: string, name: string, source: Field): void {
  const first = sources.get(name);
  if (first) {
    source.fail(`${what} ${name} is a duplicate: the inventory already has it from ${formatLocation(first.locate())}`);
  }
  sources.set(name, source);
}

export function prefixOf({ name }: { readonly name: string }): string {
  return name.toLowerCase().replace(/_/g, '-');
}

function named(template: InventoryNode, name: string): InventoryNode {
  return { ...template, name, labels: { [HOSTNAME_LABEL]: name, ...template.labels } };
}

/** Takes the zones in turn, and passes over a turn for each node that the zone already has. */
function templatePicker(templates: readonly InventoryNode[], members: readonly InventoryNode[]): () => InventoryNode {
  const served = new Map<string | undefined, number>();
  members.forEach(({ labels }) => served.set(labels[ZONE_LABEL], (served.get(labels[ZONE_LABEL]) ?? 0) + 1));
  let turn = 0;
  return () => {
    for (;;) {
      const template = templates[turn++ % templates.length];
      const credit = served.get(template.labels[ZONE_LABEL]) ?? 0;
      if (credit === 0) {
        return template;
      }
      served.set(template.labels[ZONE_LABEL], credit - 1);
    }
  };
}
