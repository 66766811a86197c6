import { ApiClient } from './api-client';
import { Component, Sandbox, freePort } from './sandbox';

export interface SchedulerConfig {
  readonly profiles?: readonly { readonly schedulerName?: string }[];
  readonly clientConnection?: object;
  readonly [field: string]: unknown;
}

export const STOCK_CONFIG: SchedulerConfig = {
  apiVersion: 'kubescheduler.config.k8s.io/v1',
  kind: 'KubeSchedulerConfiguration',
  clientConnection: { qps: 5000, burst: 5000 },
  leaderElection: { leaderElect: false },
  podMaxBackoffSeconds: 1,
};

/** One kube-scheduler process. */
export class Scheduler {
  static async start(sandbox: Sandbox, config: SchedulerConfig, kubeconfig: string): Promise<Scheduler> {
    const port = await freePort();
    const file = sandbox.write('scheduler.json', JSON.stringify({ ...config, clientConnection: { ...config.clientConnection, kubeconfig } }));
    const process = await sandbox.run('kube-scheduler', [
      `--config=${file}`, `--secure-port=${port}`, '--bind-address=127.0.0.1', '--authorization-always-allow-paths=/metrics',
    ]);
    const names = (config.profiles ?? [{}]).map((profile) => profile.schedulerName ?? 'default-scheduler');
    return new Scheduler(process, names, new ApiClient(port));
  }

  private constructor(readonly process: Component, readonly names: readonly string[], private readonly client: ApiClient) {}

  log(): string {
    return this.process.log();
  }

  stop(): void {
    this.process.stop();
    this.client.close();
  }

  /** The sum of the Prometheus series whose name and labels match. */
  async metric(series: RegExp): Promise<number> {
    const lines = (await this.client.call<string>('GET', '/metrics')).split('\n');
    return lines.filter((line) => series.test(line)).reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
  }

  /** Whether no pod is due for another try, and none is being bound. */
  async isIdle(): Promise<boolean> {
    return await this.metric(/^scheduler_(pending_pods\{queue="(active|backoff)"|goroutines\{)/) === 0;
  }
}
