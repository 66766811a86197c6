import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { NodeSetup } from './node-setup';
import { propsOf, requireNodeSetup } from './provisioner-props';
import { Field } from '../../inventory/field';
import { MAX_NODES } from '../../inventory/model';
import { readLabelValue, readName } from '../../inventory/node-fields';
import { isControlPlane, roleOf } from '../../inventory/well-known';
import { isLabelValue } from '../../kubernetes/labels';
import { callSiteOf } from '../core/call-site';

const NAMESPACE = 'openshift-machine-api';
const MACHINE_SET = { apiVersion: 'machine.openshift.io/v1beta1', kind: 'MachineSet' };

/** Properties of `OpenShiftMachineSet`. */
export interface OpenShiftMachineSetProps {
  /** The labels and taints, and the number of nodes if it is declared: a `DedicatedNodePool`'s `nodeSetup`, for one. */
  readonly nodeSetup: NodeSetup;
  /** The cluster's id, from `oc get infrastructure cluster -o jsonpath='{.status.infrastructureName}'`. */
  readonly infrastructureId: string;
  /** The machines, as `spec.template.spec.providerSpec.value` of a worker MachineSet in the same zone. */
  readonly providerSpec: { [field: string]: any };
  /**
   * The zone that `providerSpec` is for. A MachineSet has one, so a pool in three zones takes three sets.
   *
   * @default - none; it is required if the pool has several zones
   */
  readonly zone?: string;
  /**
   * The number of machines.
   *
   * @default - the zone's share of the pool's nodes, left to the autoscaler in an autoscaled pool; else 1
   */
  readonly replicas?: number;
}

/** An OpenShift `MachineSet` whose nodes have a placement's labels and taints, with a `MachineAutoscaler` if the pool is autoscaled. */
export class OpenShiftMachineSet extends Construct {
  /** The `MachineSet`. */
  public readonly apiObject: ApiObject;

  public constructor(scope: Construct, id: string, props: OpenShiftMachineSetProps) {
    super(scope, id);
    const source = propsOf(this, callSiteOf(new.target), props).only(['nodeSetup', 'infrastructureId', 'providerSpec', 'zone', 'replicas']);
    const { name: poolName, _labels: labels, _taints: taints, _pool: pool } = requireNodeSetup(source);
    const cluster = readName(source.at('infrastructureId'));
    const name = [cluster, poolName, source.at('zone').ifSet(readLabelValue)].filter(Boolean).join('-').toLowerCase();
    if (!isLabelValue(name)) {
      source.fail(`the MachineSet's name, ${name}, must fit a label of 63 characters; shorten the pool's name`);
    }
    if (source.at('providerSpec').entries().length === 0) {
      source.at('providerSpec').expected('the providerSpec.value of a worker MachineSet');
    }
    const shareOf = zoneShare(pool?.zones ?? [], source.at('zone'));
    const role = isControlPlane(labels) ? source.fail('a MachineSet cannot make control-plane nodes') : roleOf(labels) ?? 'worker';
    const clusterLabel = { 'machine.openshift.io/cluster-api-cluster': cluster };
    const matchLabels = { ...clusterLabel, 'machine.openshift.io/cluster-api-machineset': name };
    const roleLabels = { 'machine.openshift.io/cluster-api-machine-role': role, 'machine.openshift.io/cluster-api-machine-type': role };
    this.apiObject = new ApiObject(this, 'Resource', {
      ...MACHINE_SET,
      metadata: { name, namespace: NAMESPACE, labels: clusterLabel },
      spec: {
        // A GitOps tool would undo the autoscaler's changes to a stated number.
        replicas: source.at('replicas').ifSet((field) => field.count(MAX_NODES)) ?? (pool?.autoscale ? undefined : shareOf(pool?.count ?? 1)),
        selector: { matchLabels },
        template: {
          metadata: { labels: { ...matchLabels, ...roleLabels } },
          // These labels are the node's. A controller sets them, so roles are allowed.
          spec: { metadata: { labels }, taints, providerSpec: { value: props.providerSpec } },
        },
      },
    });
    if (pool?.autoscale) {
      new ApiObject(this, 'Autoscaler', {
        apiVersion: 'autoscaling.openshift.io/v1beta1',
        kind: 'MachineAutoscaler',
        metadata: { name, namespace: NAMESPACE },
        spec: {
          minReplicas: shareOf(pool.autoscale.min),
          maxReplicas: Math.max(1, shareOf(pool.autoscale.max)),
          scaleTargetRef: { ...MACHINE_SET, name },
        },
      });
    }
  }
}

/** How many of a pool's nodes fall to a zone, when the zones get them in turn. */
function zoneShare(zones: readonly string[], zone: Field): (total: number) => number {
  if (zones.length === 0 || (zones.length === 1 && !zone.isSet)) {
    return (total) => total;
  }
  if (!zones.includes(zone.value as string)) {
    zone.expected(`one of the pool's zones, ${zones.join(', ')}, each of which needs a MachineSet of its own`);
  }
  return (total) => zones.reduce((sum, name, turn) => sum + (name === zone.value ? Math.ceil((total - turn) / zones.length) : 0), 0);
}
