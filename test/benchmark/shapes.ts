import { maxOf, range, sumOf } from '../../src/kubernetes/collections';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kubernetes/labels';
import { Random } from '../../src/kubernetes/random';

export interface Cluster {
  readonly inventory: object[];
  readonly manifests: object[];
}

export interface Shape {
  readonly nodes: number;
  readonly pods: number;
  /** The share of all cpu that the pods request. */
  readonly fullness?: number;
  readonly replicas?: (random: Random) => number;
  readonly everyNodeDifferent?: boolean;
  readonly everyWorkloadDifferent?: boolean;
  /** How many other workloads each one avoids. */
  readonly avoided?: number;
  /** StatefulSets, with a claim for each pod, in the place of Deployments. */
  readonly stateful?: boolean;
  /** How many priority classes the workloads take in turn. */
  readonly priorities?: number;
}

interface App {
  readonly name: string;
  readonly replicas: number;
  readonly size: number;
  readonly rules: object;
}

const CORES = [8, 16, 16, 32];
const BATCH_TAINT = { key: 'dedicated', value: 'batch', effect: 'NoSchedule' };
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** From 2 to 240, about 30 on average. */
function usualReplicas(random: Random): number {
  return random.pick([2, 2, 3, 3, 3, 4, 5, 6, 6, 8, 10, 12, 12, 16, 20, 24, 30, 48, 60, 120, 240]);
}

function nodeOf(index: number, random: Random, { everyNodeDifferent }: Shape) {
  const name = `node-${index}`;
  const isBatch = index % 10 === 9;
  const millicores = random.pick(CORES) * 1000 - (everyNodeDifferent ? random.below(900) : 100);
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { [HOSTNAME_LABEL]: name, [ZONE_LABEL]: `zone-${index % 3}`, pool: isBatch ? 'batch' : 'general' } },
    spec: isBatch ? { taints: [BATCH_TAINT] } : {},
    status: { allocatable: { cpu: `${millicores}m`, memory: `${millicores * 4}Mi`, pods: '110' } },
  };
}

function rulesOf(name: string, index: number, random: Random, { avoided = 0, everyWorkloadDifferent }: Shape): object {
  const term = (app: string, topologyKey: string) => ({ labelSelector: { matchLabels: { app } }, topologyKey });
  if (avoided > 0) {
    const others = range(Math.min(avoided, index)).map(() => `app-${random.below(index)}`);
    const labelSelector = { matchExpressions: [{ key: 'app', operator: 'In', values: [name, ...others] }] };
    return { affinity: { podAntiAffinity: { [REQUIRED]: [{ labelSelector, topologyKey: HOSTNAME_LABEL }] } } };
  }
  if (index % 11 === 10) {
    return { nodeSelector: { pool: 'batch' }, tolerations: [BATCH_TAINT] };
  }
  const notHere = { matchExpressions: [{ key: HOSTNAME_LABEL, operator: 'NotIn', values: [`node-${index}`] }] };
  const nodeAffinity = everyWorkloadDifferent ? { [REQUIRED]: { nodeSelectorTerms: [notHere] } } : undefined;
  const kinds = [
    { affinity: { nodeAffinity } },
    { affinity: { nodeAffinity, podAntiAffinity: { [REQUIRED]: [term(name, HOSTNAME_LABEL)] } } },
    { affinity: { nodeAffinity, podAntiAffinity: { [PREFERRED]: [{ weight: 100, podAffinityTerm: term(name, HOSTNAME_LABEL) }] } } },
    {
      affinity: { nodeAffinity },
      topologySpreadConstraints: [{ maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...term(name, ZONE_LABEL) }],
    },
    {
      affinity: {
        nodeAffinity,
        podAffinity: { [PREFERRED]: [{ weight: 50, podAffinityTerm: term(`app-${random.below(index)}`, HOSTNAME_LABEL) }] },
      },
    },
    { affinity: { nodeAffinity, podAffinity: { [REQUIRED]: [term(`app-${random.below(index)}`, ZONE_LABEL)] } } },
  ];
  return index === 0 ? kinds[0] : random.pick(kinds);
}

function deploymentOf({ name, replicas, rules }: App, millicores: number, mebibytes: number) {
  const labels = { app: name };
  const containers = [
    { name: 'app', image: `example.com/${name}:1`, resources: { requests: { cpu: `${millicores}m`, memory: `${mebibytes}Mi` } } },
  ];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'default' },
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers, ...rules } } },
  };
}

function asStatefulSet(deployment: ReturnType<typeof deploymentOf>) {
  const claim = { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } };
  return { ...deployment, kind: 'StatefulSet', spec: { ...deployment.spec, volumeClaimTemplates: [claim] } };
}

function priorityClassOf(rank: number) {
  return { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: `rank-${rank}` }, value: 1000 * rank };
}

/** Mixed node sizes in three zones, a tainted pool, and Deployments with a mix of hard and soft rules. */
export function generate(shape: Shape, seed: number) {
  const random = new Random(seed);
  const nodes = range(shape.nodes).map((index) => nodeOf(index, random, shape));
  const apps: App[] = [];
  for (let pods = 0; pods < shape.pods; pods += apps.at(-1)!.replicas) {
    const name = `app-${apps.length}`;
    const replicas = Math.min(
      shape.pods - pods,
      shape.replicas?.(random) ?? Math.min(usualReplicas(random), Math.ceil(shape.nodes / 2)),
    );
    const size = shape.everyWorkloadDifferent ? 100 + random.below(700) : random.pick([100, 200, 200, 400, 800]);
    const priority = shape.priorities && { priorityClassName: `rank-${apps.length % shape.priorities}` };
    apps.push({ name, replicas, size, rules: { ...rulesOf(name, apps.length, random, shape), ...priority || {} } });
  }
  // The batch pool and the general one are each filled to the same share.
  const scaleFor = (batch: boolean): number => {
    const supply = sumOf(
      nodes.filter(({ spec }) => 'taints' in spec === batch),
      ({ status }) => parseInt(status.allocatable.cpu, 10),
    );
    const demand = sumOf(
      apps.filter(({ rules }) => 'tolerations' in rules === batch),
      ({ replicas, size }) => replicas * size,
    );
    return Math.min(((shape.fullness ?? 0.7) * supply) / demand, 3000 / maxOf(apps, ({ size }) => size));
  };
  const [general, batch] = [scaleFor(false), scaleFor(true)];
  const manifests = apps.map((app) => {
    const millicores = Math.floor(app.size * ('tolerations' in app.rules ? batch : general));
    return deploymentOf(app, millicores, millicores * random.pick([2, 3, 4]));
  });
  return {
    inventory: [...nodes, ...range(shape.priorities ?? 0).map(priorityClassOf)] as object[],
    manifests: shape.stateful ? manifests.map(asStatefulSet) : manifests,
  };
}

/** The same app, already running on its nodes, with environment variables for the bulk of a real dump. */
export function withRunningPods(shape: Shape, variables: number, seed: number): Cluster {
  const { inventory, manifests } = generate(shape, seed);
  const env = range(variables).map((index) => ({ name: `SETTING_${index}`, value: `a value of ordinary length, number ${index}` }));
  let next = 0;
  const pods = manifests.flatMap(({ metadata, spec: { replicas, template } }) =>
    range(replicas).map((replica) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {
        name: `${metadata.name}-5d8f7c9b6d-${replica}`,
        namespace: 'default',
        labels: { ...template.metadata.labels, 'pod-template-hash': '5d8f7c9b6d' },
        ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${metadata.name}-5d8f7c9b6d`, controller: true }],
      },
      spec: {
        ...template.spec,
        containers: template.spec.containers.map((container) => ({ ...container, env })),
        nodeName: `node-${next++ % shape.nodes}`,
      },
      status: { phase: 'Running' },
    })),
  );
  return { inventory: [...inventory, ...pods], manifests };
}

/** Empty nodes, and one Deployment whose pods are of a size that some 6,400 more fit on 500 of them. */
export function forHeadroom(nodes: number, seed: number): Cluster {
  const probe = deploymentOf({ name: 'probe', replicas: 1, size: 1, rules: {} }, 1200, 2048);
  return { inventory: generate({ nodes, pods: 1 }, seed).inventory, manifests: [probe] };
}

export const STANDARD: Shape = { nodes: 500, pods: 15_000 };

export const OTHER_SHAPES: Record<string, Shape> = {
  'every workload different': { ...STANDARD, everyWorkloadDifferent: true, replicas: (random) => 2 + random.below(7) },
  'every node different': { ...STANDARD, everyNodeDifferent: true },
  '99% full': { ...STANDARD, fullness: 0.99 },
  'over-full': { ...STANDARD, fullness: 1.3 },
  'one huge Deployment': { ...STANDARD, replicas: () => STANDARD.pods },
  'dense anti-affinity': { ...STANDARD, avoided: 12, replicas: (random) => 10 + random.below(40) },
  'StatefulSets with claims': { ...STANDARD, stateful: true },
  'over-full, with preemption': { ...STANDARD, fullness: 1.1, priorities: 3 },
};
