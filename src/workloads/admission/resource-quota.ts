import { PodRefused } from './refusal';
import { Manifest } from '../../input';
import { cached } from '../../kubernetes/collections';
import { nameOf, valueAt } from '../../kubernetes/objects';
import { matchesRequirement } from '../../kubernetes/selectors';
import { PodSpec, ResourceList } from '../../kubernetes/types';
import { Context } from '../context';
import { podTermsOf } from '../pod-terms';
import { allContainers, amountsOf, podLimits, podRequests } from '../requests';

/** One line of a ResourceQuota, in thousandths. */
export interface QuotaAccount {
  readonly quota: Manifest;
  /** As the quota writes it, such as `limits.cpu`. */
  readonly entry: string;
  readonly resource: string;
  readonly hard: bigint;
  used: bigint;
}

export interface QuotaCharge {
  readonly account: QuotaAccount;
  readonly amount: bigint;
}

interface Scope {
  readonly scopeName: string;
  readonly operator: string;
  readonly values?: string[];
}

export const ONE_OBJECT = BigInt(1000);
const WORKLOAD_COUNTS =
  /^(count\/(deployments|replicasets|statefulsets|daemonsets|jobs|cronjobs)\.|(count\/)?replicationcontrollers$)/;

export function exceeds({ account, amount }: QuotaCharge): boolean {
  return account.used + amount > account.hard;
}

export class Quotas {
  private readonly accounts = new Map<Manifest, QuotaAccount[]>();

  public constructor(private readonly context: Context) {}

  public accountsIn(namespace: string): QuotaAccount[] {
    return this.context.catalog
      .inNamespace('ResourceQuota', namespace)
      .flatMap((quota) => cached(this.accounts, quota, () => this.open(quota)));
  }

  /** What one pod costs. */
  public chargesOf(spec: PodSpec, namespace: string): QuotaCharge[] {
    const accounts = this.accountsCovering(spec, namespace);
    if (accounts.length === 0) {
      return [];
    }
    const usage = new Map([
      ['pods', ONE_OBJECT],
      ['count/pods', ONE_OBJECT],
    ]);
    podRequests(spec).forEach((amount, resource) => usage.set(resource, amount).set(`requests.${resource}`, amount));
    podLimits(spec).forEach((amount, resource) => usage.set(`limits.${resource}`, amount));
    return accounts.filter(({ entry }) => usage.get(entry)).map((account) => ({ account, amount: usage.get(account.entry)! }));
  }

  /** A quota on cpu or memory makes each container state that request or limit. */
  public checkStated(spec: PodSpec, namespace: string): void {
    const hasPodLevel = Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits }).length > 0;
    for (const { quota, entry, resource } of hasPodLevel ? [] : this.accountsCovering(spec, namespace)) {
      const bound = entry.startsWith('limits.') ? 'limits' : 'requests';
      const silent =
        ['cpu', 'memory'].includes(resource) &&
        allContainers(spec).find(({ resources }) => resources?.[bound]?.[resource] === undefined);
      if (silent) {
        const explanation = [
          `ResourceQuota ${nameOf(quota.object)} counts ${entry}, so every container must state it, and ${silent.name} does not.`,
        ];
        throw new PodRefused({ rule: 'invalid-resources', explanation, by: quota, resource });
      }
    }
  }

  private accountsCovering(spec: PodSpec, namespace: string): QuotaAccount[] {
    return this.accountsIn(namespace).filter(({ quota }) => scopesOf(quota).every((scope) => isInScope(spec, scope)));
  }

  private open(quota: Manifest): QuotaAccount[] {
    const hard = [...amountsOf(valueAt<ResourceList>(quota.object, ['spec', 'hard']))];
    for (const [entry] of hard.filter(([name]) => WORKLOAD_COUNTS.test(name))) {
      this.context.assumptions.add(`The limit on ${entry} in ResourceQuota ${nameOf(quota.object)} is not checked.`);
    }
    return hard.map(([entry, amount]) => ({
      quota,
      entry,
      resource: entry.replace(/^(requests|limits)\./, ''),
      hard: amount,
      used: BigInt(0),
    }));
  }
}

function scopesOf({ object }: Manifest): Scope[] {
  const named = valueAt<string[]>(object, ['spec', 'scopes']) ?? [];
  const selected = valueAt<Scope[]>(object, ['spec', 'scopeSelector', 'matchExpressions']) ?? [];
  return [...named.map((scopeName) => ({ scopeName, operator: 'Exists' })), ...selected];
}

function isInScope(spec: PodSpec, { scopeName, operator, values }: Scope): boolean {
  switch (scopeName) {
    case 'Terminating':
      return spec.activeDeadlineSeconds !== undefined;
    case 'NotTerminating':
      return spec.activeDeadlineSeconds === undefined;
    case 'BestEffort':
      return isBestEffort(spec);
    case 'NotBestEffort':
      return !isBestEffort(spec);
    case 'PriorityClass':
      return matchesRequirement({ key: 'class', operator, values }, spec.priorityClassName ? { class: spec.priorityClassName } : {});
    case 'CrossNamespacePodAffinity':
      return podTermsOf(spec).some(({ term }) => term.namespaceSelector || term.namespaces?.length);
    default:
      return false;
  }
}

function isBestEffort(spec: PodSpec): boolean {
  const lists = [spec, ...allContainers(spec)].flatMap(({ resources }) => [
    amountsOf(resources?.requests),
    amountsOf(resources?.limits),
  ]);
  return !lists.some((amounts) => amounts.get('cpu') || amounts.get('memory'));
}
