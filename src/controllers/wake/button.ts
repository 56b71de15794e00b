/** Creates the opt-outs that a press of the button asks for. */
import type { Logger } from 'pino';
import { hasStatus } from '../../kube/api-error.ts';
import type { KubeClient } from '../../kube/client.ts';
import { userNameOf } from '../../kube/user-name.ts';
import { SECOND } from '../../time/instants.ts';
import { requestsOf, type WakeRequest } from './page-state.ts';
import type { SleepingService } from './sleeping-services.ts';
import { OPT_OUT_KIND } from './watched.ts';

/** Presses within this time share one result, so visitors cannot make the server flood the API server. */
const SHARE_RESULT_FOR = 5 * SECOND;

export class Button {
  readonly #client: KubeClient;
  readonly #log: Logger;
  readonly #recent = new Map<string, Promise<boolean>>();
  /** The user name of the server's service account. A schedule with `requireNames` refuses an opt-out without it. */
  #requester: string | undefined;

  constructor(client: KubeClient, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  /** Resolves to false if an opt-out could not be created. */
  async press(namespace: string, service: SleepingService): Promise<boolean> {
    const results = requestsOf(service, Date.now()).map((request) => {
      const key = `${namespace}/${request.optOut.metadata.name}`;
      const result =
        this.#recent.get(key) ??
        this.#send(namespace, request).finally(() => setTimeout(() => this.#recent.delete(key), SHARE_RESULT_FOR));
      this.#recent.set(key, result);
      return result;
    });
    return (await Promise.all(results)).every(Boolean);
  }

  async #send(namespace: string, { optOut, obsolete }: WakeRequest): Promise<boolean> {
    const subject = { namespace, optOut: optOut.metadata.name };
    try {
      this.#requester ??= await userNameOf(this.#client);
      const spec = { ...(optOut.spec as object), requester: this.#requester };
      await this.#client.create(OPT_OUT_KIND, namespace, { ...optOut, spec });
    } catch (error) {
      // Another replica has created it.
      if (hasStatus(error, 409)) return true;
      this.#log.warn({ ...subject, cause: (error as Error).message }, 'could not create an opt-out');
      return false;
    }
    this.#log.info(subject, 'created an opt-out for a visitor');
    for (const name of obsolete) {
      void this.#client.delete(OPT_OUT_KIND, namespace, name).catch(({ message }: Error) => {
        this.#log.warn({ namespace, optOut: name, cause: message }, 'could not delete an old opt-out');
      });
    }
    return true;
  }
}
