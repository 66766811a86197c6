import { Verdict } from '../../src/analysis/report';
import { range } from '../../src/kubernetes/collections';
import { check, deployment, node } from '../analysis/builders';
import { Case } from '../conformance/cases/case';
import { whatIfsOf } from '../conformance/comparison/checker';
import { readStoredRecordings } from '../conformance/comparison/stored-recordings';
import { generate } from '../conformance/generator/generate';

/** The rest of a large cluster: a tainted pool, with Deployments of 60 replicas that run only there. */
export interface Surroundings {
  readonly nodes: number;
  readonly pods: number;
}

const POOL = { elsewhere: 'yes' };
const TAINT = { key: 'elsewhere', effect: 'NoSchedule' };
const NAMESPACE = 'elsewhere';
const REPLICAS = 60;

export const LEAST_SURROUNDINGS: Surroundings = { nodes: 1, pods: 1 };

/** A pod that tolerates every taint would meet the surroundings, and so rightly fare otherwise in larger ones. */
function keepsToItself({ manifests }: Case): boolean {
  return !JSON.stringify(manifests).includes('{"operator":"Exists"}');
}

/** The verdicts of a case's first deployment and what-ifs. The added nodes have no hostname or zone, so that they are no spread's domains. */
export function verdictsWithin({ inventory, manifests, whatIf = {} }: Case, { nodes, pods }: Surroundings): Verdict[] {
  const pool = range(nodes).map((index) => ({
    ...node('', { cpu: '16', memory: '64Gi', taints: [TAINT] }),
    metadata: { name: `elsewhere-${index}`, labels: POOL },
  }));
  const apps = range(Math.ceil(pods / REPLICAS)).map((index) => deployment(`elsewhere-${index}`, {
    namespace: NAMESPACE,
    replicas: Math.min(pods, REPLICAS),
    cpu: `${100 * (1 + (index % 5))}m`,
    nodeSelector: POOL,
    tolerations: [TAINT],
  }));
  const { verdict, scenarios } = check([...inventory, ...pool], [...manifests, ...apps], { whatIfs: whatIfsOf(whatIf) });
  return [verdict, ...scenarios.filter(({ target }) => !target.includes(`/${NAMESPACE}/`)).map((scenario) => scenario.verdict)];
}

/** Whether speed is bought with weaker verdicts: the generated cases in which order matters, alone and in a large cluster. */
export function measureEmbedding(surroundings: Surroundings) {
  const subjects = readStoredRecordings()
    .map(({ name }) => generate(name))
    .filter(keepsToItself)
    .map((subject) => ({ subject, alone: verdictsWithin(subject, LEAST_SURROUNDINGS) }))
    .filter(({ alone }) => alone.includes(Verdict.ORDER_DEPENDENT));
  const pairs = subjects.flatMap(({ subject, alone }) => {
    const within = verdictsWithin(subject, surroundings);
    return alone.map((verdict, index) => ({ name: subject.name, alone: verdict, within: within[index] }));
  });
  const different = pairs.filter(({ alone, within }) => alone !== within).map(({ name, alone, within }) => `${name} is ${within}, not ${alone}`);
  return { cases: subjects.length, same: pairs.length - different.length, different };
}
