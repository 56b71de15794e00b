import { KINDS } from '../api/kinds.ts';
import { GROUP } from '../api/objects.ts';

/**
 * It follows `Ready` alone. A suspended schedule is Healthy, because a sync wave never passes an object that is
 * Suspended. Argo CD runs the script without Lua's string library.
 */
const SCRIPT = `local status = obj.status or {}
local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
  for _, condition in ipairs(status.conditions or {}) do
    if condition.type == "Ready" then
      return { status = health[condition.status], message = condition.message }
    end
  end
end
return { status = "Progressing", message = "Waiting for the controller to see this spec." }
`;

/** A patch for Argo CD's ConfigMap `argocd-cm`, with a health check for each kind that has conditions. */
export const ARGOCD_HEALTH_CHECKS = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'argocd-cm' },
  data: Object.fromEntries(
    KINDS.filter(({ status }) => status && 'conditions' in status.properties).map(({ kind }) => [
      `resource.customizations.health.${GROUP}_${kind}`,
      SCRIPT,
    ]),
  ),
};
