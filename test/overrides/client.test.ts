import { expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { KubernetesApi } from '../../src/controllers/overrides/kubernetes-api.ts';
import { enterPod, mockServer } from '../kube/mock-server.ts';

const [DEPLOYMENT] = DEFAULT_TARGET_KINDS;
const page = (names, token) => [
  200,
  { metadata: { continue: token }, items: names.map((name) => ({ metadata: { name } })) },
];

/** A server that gives these answers in turn, and then none. */
async function answering(answers, timeout?) {
  const server = await mockServer((response) => {
    const [status, body, more] = answers.shift() ?? [];
    if (status) response.writeHead(status, more).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return { api: new KubernetesApi(enterPod(server).transport, timeout), requests: server.requests };
}

it('follows pages, also empty ones', async () => {
  const { api, requests } = await answering([page(['a'], 'x='), page([], 'y'), page(['b'])]);
  expect(await api.list(DEPLOYMENT, { namespace: 'shop' })).toEqual(
    ['a', 'b'].map((name) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name } })),
  );
  expect(requests.map(({ line }) => line)).toEqual(
    ['', '&continue=x%3D', '&continue=y'].map(
      (more) => `GET /apis/apps/v1/namespaces/shop/deployments?limit=500${more}`,
    ),
  );
});

it('starts again when the pages expire', async () => {
  const { api, requests } = await answering([page(['old'], 'x'), [410, { message: 'expired' }], page(['a', 'b'])]);
  expect((await api.list(DEPLOYMENT, { label: 'held' })).map(({ metadata }) => metadata.name)).toEqual(['a', 'b']);
  expect(requests[2].line).toBe('GET /apis/apps/v1/deployments?labelSelector=held');
});

it('patches as its own field manager, with its credentials', async () => {
  const { api, requests } = await answering([[200, {}]]);
  await api.patch(DEPLOYMENT, 'shop', 'web', { spec: { replicas: 0 } }, true);
  expect(requests[0]).toMatchObject({
    line: 'PATCH /apis/apps/v1/namespaces/shop/deployments/web?fieldManager=cronresource-overrides&fieldValidation=Strict&dryRun=All',
    headers: { authorization: 'Bearer token', 'content-type': 'application/merge-patch+json' },
    body: '{"spec":{"replicas":0}}',
  });
});

it('waits as long as a 429 says, and then repeats the request', async () => {
  const { api, requests } = await answering([
    [429, 'Too many requests', { 'retry-after': '2' }],
    [200, { kind: 'Deployment' }],
  ]);
  expect(await api.get(DEPLOYMENT, 'shop', 'web')).toEqual({ kind: 'Deployment' });
  expect(requests[1].at - requests[0].at).toBeGreaterThan(1950);
});

it.each([
  ['a conflict', [409, { message: 'modified' }], { status: 409, transient: true }],
  ['a refusal', [403, { message: 'denied by policy' }], { status: 403, transient: false, message: 'denied by policy' }],
  ['a kind without a CRD', [404, '404 page not found\n'], { status: 404 }],
  ["a proxy's page", [404, '<html>'], { status: 502, transient: true }],
  ['silence', undefined, { status: 0, transient: true, message: expect.stringContaining('no answer') }],
])('reports %s', async (_, answer, error) => {
  const { api } = await answering([answer], answer ? undefined : 0.05);
  await expect(api.get(DEPLOYMENT, 'shop', 'web')).rejects.toMatchObject(error);
});
