import { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export class ApiError extends Error {
  constructor(message: string, readonly status: number) {
    super(message);
  }
}

/** For a call on an object that a controller may have removed or replaced meanwhile. */
export function ignoreRace(error: unknown): void {
  if (!(error instanceof ApiError && [404, 409].includes(error.status))) {
    throw error;
  }
}

/** Calls a Kubernetes component on loopback. Its certificate is self-signed, and so is not checked. */
export class ApiClient {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 16, rejectUnauthorized: false });

  constructor(readonly port: number, private readonly token?: string) {}

  /** A PATCH is a JSON merge patch. */
  async call<Reply = unknown>(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await this.open(method, path, body);
    const payload = await text(response);
    const reply = response.headers['content-type'] === 'application/json' ? JSON.parse(payload) : payload;
    if (response.statusCode! >= 300) {
      throw new ApiError(reply.message ?? payload, response.statusCode!);
    }
    return reply;
  }

  open(method: string, path: string, body?: unknown): Promise<IncomingMessage> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    return new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port: this.port, method, path, headers, agent: this.agent }, resolve).on('error', reject).end(payload);
    });
  }

  close(): void {
    this.agent.destroy();
  }
}
