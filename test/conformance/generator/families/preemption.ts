import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../../src/kubernetes/labels';
import { nameOf } from '../../../../src/kubernetes/objects';
import { PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { plainNodes } from '../nodes';
import { Draft, app, budget, priorityClass, requesting, resident, workload } from '../objects';
import { merged, near, required, spreading } from '../pods';

const PRIORITIES: Readonly<Record<string, number>> = { scavenger: -10, low: 10, medium: 500, high: 1000 };

/** Busy nodes, and workloads that may push out running pods or each other. */
export function preemption(dice: Dice): Draft {
  const nodes = plainNodes(dice, 2, 3);
  const residents = nodes.flatMap((host) => dice.several(0, 3, () => host)).map((host, index) => {
    const priorityClassName = dice.pick(Object.keys(PRIORITIES));
    const pod = merged(
      requesting({ cpu: dice.pick(['900m', '1300m']) }),
      { priorityClassName, priority: PRIORITIES[priorityClassName] },
      dice.maybe(10, required('podAntiAffinity', near('web'))),
    );
    return resident(index, host, { labels: { app: dice.pick(['cache', 'batch']) }, pod });
  });
  const names = ['web', 'api', 'db'].slice(0, dice.pick([1, 2, 2, 3]));
  const workloads = names.map((name) => {
    const rule = dice.maybe(50, dice.pick<PodSpec>([
      required('podAntiAffinity', near(dice.pick([name, 'cache', names[0]]))),
      required('podAffinity', near('cache')),
      spreading(name, ZONE_LABEL),
      { nodeSelector: { [HOSTNAME_LABEL]: nameOf(dice.pick(nodes)) } },
    ]));
    const priorityClassName = dice.maybe(80, dice.pick(['low', 'medium', 'high', 'high', 'patient']));
    const pod = merged(requesting({ cpu: dice.pick(['1', '1500m', '2', '3']) }), { priorityClassName }, rule);
    return workload(dice.pick(['Deployment', 'Deployment', 'StatefulSet']), name, { replicas: dice.between(1, names.length > 1 ? 2 : 4), pod });
  });
  const fallback = dice.maybe(30, 'medium');
  return {
    inventory: [
      ...nodes,
      ...Object.entries(PRIORITIES).map(([name, value]) => priorityClass(name, value, { globalDefault: name === fallback || undefined })),
      priorityClass('patient', 2000, { preemptionPolicy: 'Never' }),
      ...residents,
      dice.maybe(50, budget('cache', app('cache'), { minAvailable: dice.between(1, 3) })),
    ],
    manifests: workloads,
  };
}
