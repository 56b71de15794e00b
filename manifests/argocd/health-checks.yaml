# Written by `npm run generate`. Do not edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.cronresource.io_CronResource: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ClusterCronResource: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ScheduledEnvironment: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_MaintenanceWindow: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ScheduledScaling: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ClusterScheduledScaling: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ResourceOverride: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
  resource.customizations.health.cronresource.io_ScheduleOptOut: |
    local status = obj.status or {}
    local health = { True = "Healthy", False = "Degraded", Unknown = "Progressing" }
    if (status.observedGeneration or -1) >= (obj.metadata.generation or 1) then
      for _, condition in ipairs(status.conditions or {}) do
        if condition.type == "Ready" then
          return { status = health[condition.status], message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for the controller to see this spec." }
