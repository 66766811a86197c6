import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiClient, ignoreRace } from './api-client';
import { startApiServer, startControllers, writeKubeconfig } from './components';
import { Footprint } from './footprint';
import { collectionUrl, objectUrl } from './kinds';
import { LiveObject, LivePod, workloadOf } from './live-objects';
import { PodWatch } from './pod-watch';
import { Component, Sandbox, freePort } from './sandbox';
import { STOCK_CONFIG, Scheduler, SchedulerConfig } from './scheduler';
import { actAsKubelet } from './stand-ins';
import { namespaceOf } from '../../../src/kubernetes/objects';
import { KubeObject } from '../../../src/kubernetes/types';

/** All are on by default, except `rbac`. */
export interface ControlPlaneOptions {
  readonly kubelet?: boolean;
  readonly controllers?: boolean;
  readonly scheduler?: boolean;
  /** Runs the API server with `--authorization-mode=RBAC`. The harness itself stays an administrator. */
  readonly rbac?: boolean;
}

/** A real etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback. */
export class ControlPlane {
  static async start(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
    const cluster = new ControlPlane(await freePort(), options);
    try {
      await cluster.boot();
    } catch (error) {
      cluster.stop();
      throw error;
    }
    return cluster;
  }

  /** The path of an administrator's kubeconfig, for kubectl. */
  readonly kubeconfig: string;
  readonly footprint = new Footprint();
  /** Such as `v1.34.3`. */
  version = '';
  private readonly sandbox = new Sandbox();
  private readonly token = randomUUID();
  private readonly client: ApiClient;
  private readonly watch: PodWatch;
  private readonly vitalComponents: Component[] = [];
  private readonly startedSchedulers: Scheduler[] = [];
  private backgroundError?: unknown;

  private constructor(port: number, private readonly options: ControlPlaneOptions) {
    this.client = new ApiClient(port, this.token);
    this.kubeconfig = writeKubeconfig(this.sandbox, port, this.token);
    this.watch = new PodWatch(this.client, (pod) => {
      if (options.kubelet ?? true) {
        this.inBackground(actAsKubelet(this, pod));
      }
    });
  }

  get pods(): LivePod[] {
    return [...this.watch.pods.values()];
  }

  /** Changes whenever a pod does. */
  get podsVersion(): string {
    return this.watch.version;
  }

  get schedulers(): Scheduler[] {
    return this.startedSchedulers.filter((scheduler) => !scheduler.process.hasExited());
  }

  /** The pods of `Kind/namespace/name`. */
  podsOf(workload: string): LivePod[] {
    return this.pods.filter((pod) => workloadOf(pod) === workload);
  }

  /** The node of each of a workload's bound pods, sorted. */
  nodesOf(workload: string): string[] {
    return this.podsOf(workload).flatMap((pod) => pod.spec.nodeName ?? []).sort();
  }

  api<Reply = unknown>(method: string, path: string, body?: unknown): Promise<Reply> {
    return this.client.call(method, path, body);
  }

  /** Creates an object, with strict field validation. */
  async create(object: KubeObject, { dryRun = false } = {}): Promise<LiveObject> {
    const query = `fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
    const created = await this.api<LiveObject>('POST', `${collectionUrl(object.kind, namespaceOf(object))}?${query}`, object);
    if (!dryRun) {
      this.footprint.add(created);
    }
    return created;
  }

  get(object: KubeObject): Promise<LiveObject> {
    return this.api('GET', objectUrl(object));
  }

  patch(object: KubeObject, mergePatch: object): Promise<LiveObject> {
    return this.api('PATCH', objectUrl(object), mergePatch);
  }

  async list(kind: string): Promise<LiveObject[]> {
    const { apiVersion, items } = await this.api<{ apiVersion: string; items: LiveObject[] }>('GET', collectionUrl(kind));
    return items.map((item) => ({ ...item, apiVersion, kind }));
  }

  /** Removes an object at once. Without its finalizer, a Job's pod does not count as a failure, and is replaced without delay. */
  async remove(object: LiveObject<unknown, unknown>): Promise<void> {
    const { uid, finalizers } = object.metadata;
    if (finalizers) {
      await this.patch(object, { metadata: { finalizers: null } }).catch(ignoreRace);
    }
    await this.api('DELETE', objectUrl(object), { gracePeriodSeconds: 0, propagationPolicy: 'Background', preconditions: { uid } }).catch(ignoreRace);
  }

  /** Removes what was created here, and what controllers made of it. Namespaces stay, since their controller does not run. */
  reset(): Promise<void> {
    return this.footprint.clear(this);
  }

  /** Starts one more kube-scheduler. Only `clientConnection.kubeconfig` is changed in its config. */
  async startScheduler(config: SchedulerConfig = STOCK_CONFIG, kubeconfig = this.kubeconfig): Promise<Scheduler> {
    const scheduler = await Scheduler.start(this.sandbox, config, kubeconfig);
    this.startedSchedulers.push(scheduler);
    return scheduler;
  }

  /** The path of a kubeconfig with the token of an existing ServiceAccount. */
  async kubeconfigFor(namespace: string, serviceAccount: string): Promise<string> {
    const url = `${collectionUrl('ServiceAccount', namespace)}/${serviceAccount}/token`;
    const { status } = await this.api<LiveObject>('POST', url, { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: {} });
    return writeKubeconfig(this.sandbox, this.client.port, status.token);
  }

  /** Polls, less and less often. */
  async until(condition: () => boolean | Promise<boolean>, what: string, seconds = 90): Promise<void> {
    const started = Date.now();
    while (!(await condition())) {
      const waited = Date.now() - started;
      const dead = this.vitalComponents.find((component) => component.hasExited());
      if (dead || this.backgroundError) {
        throw dead ? new Error(`${dead.name} has exited:\n${dead.log().slice(-2000)}`) : this.backgroundError;
      }
      if (waited > seconds * 1000) {
        throw new Error(`Timed out waiting for ${what}.`);
      }
      await sleep(Math.min(500, 15 + waited / 8));
    }
  }

  stop(): void {
    this.watch.stop();
    this.startedSchedulers.forEach((scheduler) => scheduler.stop());
    this.sandbox.close();
    this.client.close();
  }

  private async boot(): Promise<void> {
    this.vitalComponents.push(...await startApiServer(this.sandbox, this.client.port, this.token, this.options.rbac ?? false));
    for (const path of ['/readyz', '/api/v1/namespaces/default', '/api/v1/namespaces/kube-public']) {
      await this.until(() => this.api('GET', path).then(() => true, () => false), 'the API server', 240);
    }
    this.version = (await this.api<{ gitVersion: string }>('GET', '/version')).gitVersion;
    this.inBackground(this.watch.run());
    if (this.options.controllers ?? true) {
      this.vitalComponents.push(await startControllers(this.sandbox, this.kubeconfig));
    }
    if (this.options.scheduler ?? true) {
      this.vitalComponents.push((await this.startScheduler()).process);
    }
  }

  private inBackground(work: Promise<void>): void {
    work.catch((error) => { this.backgroundError ??= error; });
  }
}
