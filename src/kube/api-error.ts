/** When it refuses a patch, the API server quotes the whole patched object, which may hold passwords in its `env`. */
const QUOTED_OBJECT = /^.*?patch: Invalid value: ".*[}\]]": /s;

/** A request to the API server that failed. Its message can go into a log or a status. */
export class ApiError extends Error {
  /** The HTTP status, or 0 if there was no response. */
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message.replace(QUOTED_OBJECT, ''), options);
    this.status = status;
  }

  /** Whether the same request is likely to succeed if it is retried. */
  get transient(): boolean {
    return [0, 401, 408, 409, 410, 429].includes(this.status) || this.status >= 500;
  }
}

/** A request that was not sent, because a name in it cannot be part of a URL path. */
export class InvalidNameError extends ApiError {
  constructor() {
    super(400, 'a name cannot be empty, "." or ".."');
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

/** A problem with the kubeconfig, kubectl or the service account. The message never quotes credentials. */
export class ConnectionError extends Error {}
