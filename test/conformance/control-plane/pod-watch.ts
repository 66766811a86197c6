import { createInterface } from 'node:readline';
import { ApiClient } from './api-client';
import { LivePod } from './live-objects';

/** Every pod in the cluster, kept current by a watch. */
export class PodWatch {
  readonly pods = new Map<string, LivePod>();
  /** The resource version of the last event. */
  version = '';
  private stopped = false;

  constructor(private readonly client: ApiClient, private readonly onChange: (pod: LivePod) => void) {}

  /** The server drops a watch that falls behind, so it is resumed, or begun anew if its place is gone. */
  async run(): Promise<void> {
    while (!this.stopped) {
      if (!this.version) {
        this.pods.clear();
      }
      const response = await this.client.open('GET', `/api/v1/pods?watch=1&resourceVersion=${this.version}`);
      for await (const line of createInterface({ input: response })) {
        this.take(JSON.parse(line));
      }
    }
  }

  stop(): void {
    this.stopped = true;
  }

  private take({ type, object: pod }: { type: string; object: LivePod }): void {
    this.version = type === 'ERROR' ? '' : pod.metadata.resourceVersion;
    if (type === 'DELETED') {
      this.pods.delete(pod.metadata.uid);
    } else if (type !== 'ERROR') {
      Reflect.deleteProperty(pod.metadata, 'managedFields');
      this.pods.set(pod.metadata.uid, pod);
      this.onChange(pod);
    }
  }
}
