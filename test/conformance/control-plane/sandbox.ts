import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A Kubernetes binary, from KUBE_BIN or else from PATH. */
export function binary(name: string): string {
  return process.env.KUBE_BIN ? join(process.env.KUBE_BIN, name) : name;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export interface Component {
  readonly name: string;
  /** All that it has printed. */
  log(): string;
  hasExited(): boolean;
  stop(): void;
}

const openSandboxes = new Set<Sandbox>();
process.on('exit', () => openSandboxes.forEach((sandbox) => sandbox.close()));
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));

/** A temporary folder and the processes that work in it. Neither outlives this process. */
export class Sandbox {
  readonly dir = fs.mkdtempSync(join(tmpdir(), 'control-plane-'));
  private readonly components: Component[] = [];
  private files = 0;

  constructor() {
    openSandboxes.add(this);
  }

  /** Writes a new file, and gives its path. */
  write(name: string, content: string): string {
    const file = join(this.dir, `${this.files++}-${name}`);
    fs.writeFileSync(file, content, { mode: 0o600 });
    return file;
  }

  async run(name: string, args: readonly string[]): Promise<Component> {
    const logFile = this.write(`${name}.log`, '');
    const log = fs.openSync(logFile, 'a');
    // The heaps are small, and collecting them less often saves much CPU.
    const child = spawn(binary(name), args, { stdio: ['ignore', log, log], env: { GOGC: '400', ...process.env } });
    fs.closeSync(log);
    await once(child, 'spawn').catch((error) => {
      throw new Error(`Cannot start ${name} (${error.message}). Set KUBE_BIN to the folder with the Kubernetes binaries; see docs/conformance.md.`);
    });
    const component: Component = {
      name,
      log: () => fs.readFileSync(logFile, 'utf8'),
      hasExited: () => child.exitCode !== null || child.signalCode !== null,
      stop: () => void child.kill('SIGKILL'),
    };
    this.components.push(component);
    return component;
  }

  close(): void {
    this.components.forEach((component) => component.stop());
    fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
    openSandboxes.delete(this);
  }
}
