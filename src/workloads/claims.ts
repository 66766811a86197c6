import { checkBounds, itemsOf } from './admission/limit-ranger';
import { PodRefused, Refusal } from './admission/refusal';
import { ONE_OBJECT, QuotaCharge, Quotas, exceeds } from './admission/resource-quota';
import { Context } from './context';
import { amountsOf } from './requests';
import { ASSUMED_CLASS, Provisioning, StorageClass, defaultClassName, storageClassOf } from './storage-classes';
import { PersistentVolume, StaticVolume, sizeOfClaim, staticVolumeOf, suits } from './volumes';
import { cached, groupBy, sortedBy } from '../kubernetes/collections';
import { nameOf, namespaceOf, valueAt } from '../kubernetes/objects';
import { ClaimSpec, ClaimTemplate } from '../kubernetes/types';

export interface Claim {
  readonly name: string;
  readonly accessModes: readonly string[];
  readonly size: bigint;
  /** Static volumes that suit it, the smallest first. */
  readonly candidates: readonly StaticVolume[];
  readonly provisioning?: Provisioning;
  readonly driver?: string;
  /** Why no pod that uses it is even tried: the scheduler's words, and ours. */
  readonly obstacle?: { readonly reason: string; readonly explanation: string };
  readonly refusal?: Refusal;
  /** A run sets this when it binds the claim. */
  volume?: PersistentVolume;
  /** Pods on nodes that use it. */
  users: number;
}

const UNBOUND = 'pod has unbound immediate PersistentVolumeClaims';
const CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

/** Finds or makes the claims that pods name, and binds those that do not wait for a pod. */
export class Claims {
  public readonly volumes: readonly StaticVolume[];
  private readonly claims = new Map<string, Claim>();
  private readonly volumesByName: Map<string, StaticVolume>;
  private readonly volumesByClaim: Map<string, StaticVolume[]>;
  private readonly freeVolumes: StaticVolume[];
  private readonly candidates = new Map<string, StaticVolume[]>();
  private readonly defaultClass?: string;

  public constructor(
    private readonly context: Context,
    private readonly quotas: Quotas,
  ) {
    const { catalog } = context;
    this.volumes = sortedBy(catalog.all('PersistentVolume').map(staticVolumeOf), ({ size }) => [Number(size)]);
    this.volumesByName = new Map(this.volumes.map((volume) => [volume.name, volume]));
    this.volumesByClaim = groupBy(this.volumes, ({ spec }) => `${spec.claimRef?.namespace}/${spec.claimRef?.name}`);
    this.freeVolumes = this.volumes.filter(({ taken }) => !taken);
    this.defaultClass = defaultClassName(context);
    // Claims take volumes and quota whether or not a pod uses them.
    for (const { object } of catalog.all('PersistentVolumeClaim')) {
      const existing = catalog.findExisting('PersistentVolumeClaim', nameOf(object), namespaceOf(object));
      const claim = this.create(namespaceOf(object), nameOf(object), existing?.object ?? object, existing !== undefined);
      this.claims.set(`${namespaceOf(object)}/${nameOf(object)}`, claim);
    }
  }

  /** The claim of that name. If it does not exist, a controller makes it from the template, or else it is missing. */
  public named(namespace: string, name: string, template?: ClaimTemplate): Claim {
    return cached(this.claims, `${namespace}/${name}`, () => {
      const explanation = `Neither the manifests nor the inventory has the PersistentVolumeClaim ${name}. If the cluster has it, add it to the inventory.`;
      return template
        ? this.create(namespace, name, template)
        : { ...blank(name), obstacle: { reason: `persistentvolumeclaim "${name}" not found`, explanation } };
    });
  }

  /** A claim that a running pod uses, and which therefore exists. */
  public inUse(namespace: string, name: string): Claim {
    const key = `${namespace}/${name}`;
    if (!this.context.catalog.findExisting('PersistentVolumeClaim', name, namespace) || this.claims.get(key)?.obstacle) {
      this.context.assumptions.add(
        'Claims of running pods that the inventory does not show as bound are taken to be bound in the zone of their pod.',
      );
      const known = this.claims.get(key);
      if (!known || known.obstacle) {
        this.claims.set(key, { ...blank(name), accessModes: known?.accessModes ?? [], provisioning: ASSUMED_CLASS.provisioning });
      }
    }
    return this.claims.get(key)!;
  }

  /** A claim that lives and dies with one pod. */
  public ephemeral(namespace: string, name: string, template: ClaimTemplate): Claim {
    return this.bind(namespace, name, template);
  }

  private create(namespace: string, name: string, template: ClaimTemplate, exists = false): Claim {
    const spec = template.spec ?? {};
    const charges = this.chargesOf(namespace, spec, this.classNameOf(template));
    const refusal = exists ? undefined : this.refusalOf(namespace, name, spec, charges);
    if (refusal) {
      return { ...blank(name), refusal };
    }
    charges.forEach(({ account, amount }) => {
      account.used += amount;
    });
    return this.bind(namespace, name, template);
  }

  private bind(namespace: string, name: string, template: ClaimTemplate): Claim {
    const spec = template.spec ?? {};
    const className = this.classNameOf(template);
    const claim = { ...blank(name), accessModes: spec.accessModes ?? [], size: sizeOfClaim(spec) };
    const reserved = spec.volumeName ? this.volumesByName.get(spec.volumeName) : this.volumesByClaim.get(`${namespace}/${name}`)?.[0];
    if (reserved) {
      return boundTo(claim, reserved);
    }
    if (spec.volumeName) {
      this.context.assumptions.add(
        `PersistentVolume ${spec.volumeName} is not in the inventory; it is taken to be in the zone of the first pod that uses it.`,
      );
      return { ...claim, provisioning: ASSUMED_CLASS.provisioning };
    }
    const candidates = cached(this.candidates, JSON.stringify([spec, className]), () =>
      this.freeVolumes.filter((volume) => suits(volume, spec, className ?? '')),
    );
    const declared = className ? this.context.catalog.find('StorageClass', className) : undefined;
    const storageClass = declared && storageClassOf(declared.object);
    const first = storageClass?.waitsForPod ? undefined : candidates.find(({ taken }) => !taken);
    if (first) {
      if (first.reach && candidates.length > 1) {
        this.context.assumptions.add(
          'Claims that bind before their pod is scheduled take the smallest volume that suits them, in the order of the manifests.',
        );
      }
      return boundTo(claim, first);
    }
    const { waitsForPod, provisioning } = storageClass ?? this.undeclaredClass(className, candidates);
    if (!waitsForPod && !provisioning) {
      const lack = className ? `class ${className} makes no volumes` : 'it has no storage class to make one';
      return {
        ...claim,
        obstacle: { reason: UNBOUND, explanation: `No free PersistentVolume suits the claim ${name}, and ${lack}.` },
      };
    }
    if (!waitsForPod) {
      this.context.assumptions.add(
        `StorageClass ${className} makes volumes before their pods are scheduled; they are taken to be made where the pods can use them.`,
      );
    }
    return { ...claim, candidates, provisioning, driver: provisioning?.driver };
  }

  private undeclaredClass(className: string | undefined, candidates: readonly StaticVolume[]): StorageClass {
    const lacksDefault = className === undefined && this.context.catalog.inventoryHas('StorageClass');
    if (className === '' || lacksDefault || (className && candidates.length > 0)) {
      return { waitsForPod: false };
    }
    const subject = className ? `StorageClass ${className} is not declared` : 'No default StorageClass is declared';
    this.context.assumptions.add(`${subject}; its volumes are taken to be provisioned, each in the zone of its first pod.`);
    return ASSUMED_CLASS;
  }

  private classNameOf(template: ClaimTemplate): string | undefined {
    return valueAt(template, ['metadata', 'annotations', CLASS_ANNOTATION]) ?? template.spec?.storageClassName ?? this.defaultClass;
  }

  private chargesOf(namespace: string, spec: ClaimSpec, className: string | undefined): QuotaCharge[] {
    const usage = new Map([['count/persistentvolumeclaims', ONE_OBJECT]]);
    for (const prefix of ['', `${className}.storageclass.storage.k8s.io/`]) {
      usage.set(`${prefix}persistentvolumeclaims`, ONE_OBJECT).set(`${prefix}requests.storage`, sizeOfClaim(spec));
    }
    return this.quotas
      .accountsIn(namespace)
      .filter(({ entry }) => usage.has(entry))
      .map((account) => ({ account, amount: usage.get(account.entry)! }));
  }

  private refusalOf(namespace: string, name: string, spec: ClaimSpec, charges: readonly QuotaCharge[]): Refusal | undefined {
    const requests = amountsOf(spec.resources?.requests);
    try {
      for (const limitRange of this.context.catalog.inNamespace('LimitRange', namespace)) {
        itemsOf(limitRange, 'PersistentVolumeClaim').forEach((item) =>
          checkBounds({ name: `Claim ${name}`, requests, limits: requests }, item, limitRange),
        );
      }
    } catch (error) {
      return (error as PodRefused).refusal;
    }
    const full = charges.find(exceeds)?.account;
    return (
      full && {
        rule: 'quota-exceeded',
        explanation: [`The claim ${name} would exceed ${full.entry} in ResourceQuota ${nameOf(full.quota.object)}.`],
        by: full.quota,
      }
    );
  }
}

function blank(name: string): Claim {
  return { name, accessModes: [], size: BigInt(0), candidates: [], users: 0 };
}

function boundTo(claim: Claim, volume: StaticVolume): Claim {
  volume.taken = true;
  return { ...claim, volume, driver: volume.spec.csi?.driver };
}
