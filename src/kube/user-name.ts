import { valueAt } from '../api/objects.ts';
import type { KubeClient } from './client.ts';

/** The client's user name, such as `system:serviceaccount:NAMESPACE:NAME`. */
export async function userNameOf(client: KubeClient): Promise<string> {
  const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  const review = await client.request('/apis/authentication.k8s.io/v1/selfsubjectreviews', { method: 'POST', body });
  return String(valueAt(review, ['status', 'userInfo', 'username']));
}
