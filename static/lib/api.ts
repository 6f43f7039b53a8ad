export class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(
    readonly status: number,
    message: string,
    /** Seconds, if the server said that the refusal is brief. */
    readonly retryAfter = 0,
  ) {
    super(message);
  }

  /** Whether the same request may work later. */
  get passing(): boolean {
    return [0, 401, 403, 429].includes(this.status) || this.status >= 500;
  }
}

const TIMEOUT_MS = 60_000;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && error.passing;
}

export class Api {
  constructor(
    private readonly base = "/api/v1",
    private readonly bearer?: string,
  ) {}

  /** A Blob is sent as it is; any other body as JSON. */
  async send(method: string, path: string, body?: unknown, keepalive = false): Promise<Response> {
    const headers: Record<string, string> = { "X-CSRF-Token": document.body.dataset.csrf ?? "" };
    if (this.bearer) headers.Authorization = `Bearer ${this.bearer}`;
    const isFile = body instanceof Blob;
    headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
    let response: Response;
    try {
      response = await fetch(this.base + path, {
        method,
        headers,
        keepalive,
        body: isFile ? body : JSON.stringify(body, wellFormed),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
    } catch {
      throw new ApiError(0, "Plainer cannot be reached. Your text is safe in this browser.");
    }
    if (response.ok) return response;
    const reply = await response.json().catch(() => null);
    const retryAfter = Number(response.headers.get("Retry-After"));
    throw new ApiError(response.status, reply?.error?.message ?? response.statusText, retryAfter);
  }

  /** For tidying up: it outlives the page, and nobody hears if it fails. */
  async sendLast(method: string, path: string): Promise<void> {
    await this.send(method, path, undefined, true).catch(() => undefined);
  }

  async call<Reply = void>(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await this.send(method, path, body);
    return response.status === 204 ? (undefined as Reply) : response.json();
  }
}

/** Half an emoji is not Unicode, and the server would refuse the whole paragraph for it. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
