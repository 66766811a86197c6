import { BUILT_IN_KINDS } from './built-in';
import { CustomKind, kindFrom } from './custom-kind';
import { Kind, Lookup, PodSet } from './kind';
import { ARGO_ROLLOUT } from './operators/argo-rollouts';
import { CLOUDNATIVE_PG } from './operators/cloudnative-pg';
import { ELASTICSEARCH } from './operators/eck';
import { OPENSHIFT_MONITORING } from './operators/openshift-monitoring';
import { OPENSHIFT_REGISTRY } from './operators/openshift-registry';
import { OPENSHIFT_ROUTER } from './operators/openshift-router';
import { ALERTMANAGER, PROMETHEUS } from './operators/prometheus';
import { KAFKA, KAFKA_NODE_POOL } from './operators/strimzi';
import { signOfPods } from './unknown';
import { cached } from '../../kubernetes/collections';
import { groupOf, nameOf } from '../../kubernetes/objects';
import { KubeObject } from '../../kubernetes/types';

const KINDS: readonly Kind[] = [
  ...BUILT_IN_KINDS,
  OPENSHIFT_ROUTER, OPENSHIFT_REGISTRY, OPENSHIFT_MONITORING,
  PROMETHEUS, ALERTMANAGER, ARGO_ROLLOUT, CLOUDNATIVE_PG, KAFKA, KAFKA_NODE_POOL, ELASTICSEARCH,
];

// Helm runs other hooks only to test, delete or roll back.
const INSTALL_HOOK = /(pre|post)-(install|upgrade)/;

function isLeftOut(object: KubeObject): boolean {
  const hooks = object.metadata?.annotations?.['helm.sh/hook'];
  return hooks !== undefined && !INSTALL_HOOK.test(hooks);
}

/** Says where each kind keeps its pods. Constructs and checker both read it. */
export class KindTable {
  /** By kind, and then by group. */
  private readonly rows = new Map<string, Map<string, Kind>>();

  /** A custom kind replaces a known one of the same name. */
  public constructor(customKinds: readonly CustomKind[] = []) {
    for (const row of [...KINDS, ...customKinds.map(kindFrom)]) {
      cached(this.rows, row.kind, () => new Map<string, Kind>()).set(row.group, row);
    }
  }

  /** Needs only the object's `apiVersion`, `kind` and name. */
  public kindOf(object: KubeObject): Kind | undefined {
    const row = this.rows.get(object.kind)?.get(groupOf(object));
    return row?.name === undefined || row.name === nameOf(object) ? row : undefined;
  }

  /** The pods that an object makes, or why they cannot be known. */
  public podSetsOf(object: KubeObject, lookup: Lookup): PodSet[] | string {
    return isLeftOut(object) ? [] : this.kindOf(object)?.podSets(object, lookup) ?? signOfPods(object) ?? [];
  }
}
