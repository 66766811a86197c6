import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../../src/kubernetes/labels';
import { nameOf } from '../../../../src/kubernetes/objects';
import { ClaimSpec, KubeObject, PodSpec } from '../../../../src/kubernetes/types';
import { Dice } from '../dice';
import { ZONES, plainNodes } from '../nodes';
import { Draft, claim, claimSpec, isIn, mounting, requesting, resident, storageClass, volume, workload } from '../objects';
import { merged, near, required, spreading } from '../pods';

export function zonalClass(fields: object = {}): KubeObject {
  return storageClass('zonal', 'disk.example.com', fields);
}

export function localDisks(hosts: readonly KubeObject[], size: () => string = () => '5Gi'): KubeObject[] {
  const disks = hosts.map((host, index) => volume(`disk-${index}`, claimSpec('local', size()), isIn(HOSTNAME_LABEL, nameOf(host))));
  return [storageClass('local', 'kubernetes.io/no-provisioner'), ...disks];
}

export function claimTemplates(...specs: ClaimSpec[]): object {
  return { volumeClaimTemplates: specs.map((spec, index) => ({ metadata: { name: `data${index}` }, spec })) };
}

function competing(dice: Dice): PodSpec {
  return dice.pick([required('podAntiAffinity', near('db')), requesting({ cpu: '1500m' }), spreading('db', ZONE_LABEL), {}]);
}

function restrictedZonalClass(dice: Dice): KubeObject {
  return zonalClass({
    metadata: { name: 'zonal', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    allowedTopologies: dice.maybe(60, [{ matchLabelExpressions: [{ key: ZONE_LABEL, values: dice.some(ZONES, 1, 2) }] }]),
  });
}

/** A StatefulSet with a claim or two for each pod, on provisioned or on static local volumes. */
export function volumeTemplates(dice: Dice): Draft {
  const nodes = plainNodes(dice, 3, 5);
  const local = dice.chance(55);
  const hosts = dice.several(2, 5, () => dice.pick(nodes));
  const storage = local ? localDisks(hosts, () => dice.pick(['2Gi', '5Gi', '5Gi', '20Gi'])) : [restrictedZonalClass(dice)];
  const claims = dice.several(1, dice.pick([1, 1, 2]), () => claimSpec(local ? 'local' : dice.maybe(50, 'zonal'), dice.pick(['1Gi', '5Gi'])));
  const spec = { podManagementPolicy: dice.maybe(70, 'Parallel'), ...claimTemplates(...claims) };
  const db = workload('StatefulSet', 'db', { replicas: dice.between(2, 3), pod: competing(dice), spec });
  return { inventory: [...nodes, ...storage], manifests: [db] };
}

/** Replicas that share one claim, which is bound already or waits for them. */
export function sharedClaim(dice: Dice): Draft {
  const nodes = plainNodes(dice, 3, 5);
  const accessMode = dice.pick(['ReadWriteOnce', 'ReadWriteOnce', 'ReadWriteMany', 'ReadWriteOncePod']);
  const pod = merged(mounting('data'), competing(dice), dice.maybe(20, { nodeSelector: { [ZONE_LABEL]: dice.pick(ZONES) } }));
  const db = workload('Deployment', 'db', { replicas: dice.between(1, 3), pod });
  if (dice.chance(35)) {
    const spec = claimSpec('zonal', '5Gi', accessMode === 'ReadWriteMany' ? undefined : accessMode);
    return { inventory: [...nodes, restrictedZonalClass(dice)], manifests: [claim('data', spec), db] };
  }
  const spec = claimSpec('', '5Gi', accessMode);
  const reach = dice.maybe(75, dice.pick([isIn(ZONE_LABEL, ...dice.some(ZONES, 1, 2)), isIn(HOSTNAME_LABEL, nameOf(dice.pick(nodes)))]));
  const labels = reach ? undefined : { [ZONE_LABEL]: dice.some(ZONES, 1, 2).join('__') };
  const disk = volume('disk', spec, reach, { claimRef: { namespace: 'default', name: 'data' } }, labels);
  const bound = [disk, claim('data', { ...spec, volumeName: 'disk' })].map((object) => ({ ...object, status: { phase: 'Bound' } }));
  return { inventory: [...nodes, ...bound, dice.maybe(25, resident(0, dice.pick(nodes), { pod: mounting('data') }))], manifests: [db] };
}
