/** The stand-in's DecoratorControllers, as far as ours needs: a status, written at the cached resourceVersion. */
import { canonicalJson } from '../../../src/api/hash.ts';
import { ruleMatches } from '../../../src/simulator/sync-loop.ts';
import type { ApiClient, Json } from './api-client.ts';
import { WatchCache } from './watch-cache.ts';

export async function runDecorators(api: ApiClient, call: (hook: Json, request: object) => Promise<Json>) {
  let isDue = false;
  const cache = new WatchCache(api, () => {
    isDue = true;
  });

  async function sync(controller: Json, object: Json) {
    const { hooks } = controller.spec;
    const related = {};
    for (const rule of (await call(hooks.customize, { controller, parent: object })).relatedResources) {
      const kind = await cache.track(rule);
      const found = cache.list(kind).filter((one) => ruleMatches(rule, kind, one));
      related[`${kind.kind}.${kind.apiVersion}`] = Object.fromEntries(found.map((one) => [one.metadata.name, one]));
    }
    const { status = object.status } = await call(hooks.sync, { controller, object, related });
    if (canonicalJson(status) !== canonicalJson(object.status)) await api.replace({ ...object, status }, 'status');
  }

  const decorators = await cache.track({
    apiVersion: 'metacontroller.k8s.io/v1alpha1',
    resource: 'decoratorcontrollers',
  });
  const retry = (error) => {
    console.error(`decorator: ${error}`);
    isDue = true;
  };
  const syncAll = async () => {
    isDue = false;
    for (const controller of cache.list(decorators) as Json[]) {
      const kind = await cache.track(controller.spec.resources[0]);
      for (const object of cache.list(kind)) await sync(controller, object).catch(retry);
    }
  };
  const loop = async () => {
    if (isDue) await syncAll().catch(retry);
    setTimeout(loop, 200);
  };
  void loop();
}
