# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: resourceoverrides.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: ResourceOverride
    listKind: ResourceOverrideList
    plural: resourceoverrides
    singular: resourceoverride
    shortNames:
    - rovr
    categories:
    - scheduled
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Targets
      type: integer
      jsonPath: .status.targets
    - name: Applied
      type: integer
      jsonPath: .status.applied
    - name: Priority
      type: integer
      jsonPath: .spec.priority
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Changes existing objects for as long as it exists, and restores their original values when it is deleted.
        type: object
        required:
        - spec
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Which objects to change, and how.
            type: object
            required:
            - targetRefs
            x-kubernetes-validations:
            - rule: "!(has(self.replicas) && has(self.minReplicas))"
              message: set replicas or minReplicas, not both
            - rule: "!(has(self.replicas) && has(self.maxReplicas))"
              message: set replicas or maxReplicas, not both
            - rule: "!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas"
              message: minReplicas must not be above maxReplicas
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
              targetRefs:
                description: The objects to change, in the same namespace.
                type: array
                minItems: 1
                maxItems: 500
                items:
                  description: Objects of one kind, by name or by label. An entry that has its own `replicas`, `minReplicas`, `maxReplicas` or patch takes none of those from the spec, and no `minResources`.
                  type: object
                  required:
                  - apiVersion
                  - kind
                  x-kubernetes-validations:
                  - rule: "!(has(self.replicas) && has(self.minReplicas))"
                    message: set replicas or minReplicas, not both
                  - rule: "!(has(self.replicas) && has(self.maxReplicas))"
                    message: set replicas or maxReplicas, not both
                  - rule: "!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas"
                    message: minReplicas must not be above maxReplicas
                  - rule: "has(self.name) ? !has(self.names) && !has(self.labelSelector) : has(self.names) != has(self.labelSelector)"
                    message: "set one of name, names and labelSelector; labelSelector: {} selects all"
                  properties:
                    apiVersion:
                      description: The API version of the objects, such as `apps/v1`. Only the group is compared. The controller uses the version that is enabled in the install.
                      type: string
                      minLength: 1
                      maxLength: 253
                    kind:
                      description: The kind of the objects, such as `Deployment`. It must be enabled as a target kind in the install.
                      type: string
                      minLength: 1
                      maxLength: 253
                    name:
                      description: The name of the object.
                      type: string
                      minLength: 1
                      maxLength: 253
                    names:
                      description: The names of several objects, as an alternative to `name`.
                      type: array
                      minItems: 1
                      maxItems: 500
                      items:
                        type: string
                        minLength: 1
                        maxLength: 253
                    labelSelector:
                      description: Selects objects by label. `{}` selects all of the kind.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that must have these values.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          description: Requirements that must all hold.
                          type: array
                          maxItems: 64
                          items:
                            description: A requirement on one label.
                            type: object
                            required:
                            - key
                            - operator
                            properties:
                              key:
                                description: The label.
                                type: string
                                minLength: 1
                              operator:
                                description: How the value of the label is compared with `values`.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values to compare with. Required for `In` and `NotIn`, and not allowed otherwise.
                                type: array
                                items:
                                  type: string
                    wave:
                      description: "The order in which targets change. When scaling up, the lowest wave goes first. When scaling down, the highest goes first. Default: 0."
                      type: integer
                      minimum: -1000
                      maximum: 1000
                    replicas:
                      description: The same as `spec.replicas`, for the objects of this entry.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    minReplicas:
                      description: The same as `spec.minReplicas`, for the objects of this entry.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    maxReplicas:
                      description: The same as `spec.maxReplicas`, for the objects of this entry.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    patch:
                      description: The same as `spec.patch`, for the objects of this entry.
                      x-kubernetes-preserve-unknown-fields: true
                    patchText:
                      description: The same as `spec.patchText`, for the objects of this entry.
                      type: string
                      maxLength: 65536
                    patchType:
                      description: The same as `spec.patchType`, for the objects of this entry.
                      type: string
                      enum:
                      - Merge
                      - Strategic
                      - JSON
              excludeRefs:
                description: Objects to leave unchanged, even if `targetRefs` selects them.
                type: array
                maxItems: 500
                items:
                  description: Excludes the objects that match all of the fields that are set.
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.kind) || has(self.name) || has(self.names) || has(self.labelSelector)
                    message: set kind, name, names or labelSelector
                  properties:
                    apiVersion:
                      description: "The API version of the objects. Only the group is compared. Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    kind:
                      description: "The kind of the objects. Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    name:
                      description: "The name of the object. Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    names:
                      description: The names of several objects, as an alternative to `name`.
                      type: array
                      minItems: 1
                      maxItems: 500
                      items:
                        type: string
                        minLength: 1
                        maxLength: 253
                    labelSelector:
                      description: "Selects the objects by label. Default: any labels."
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that must have these values.
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          description: Requirements that must all hold.
                          type: array
                          maxItems: 64
                          items:
                            description: A requirement on one label.
                            type: object
                            required:
                            - key
                            - operator
                            properties:
                              key:
                                description: The label.
                                type: string
                                minLength: 1
                              operator:
                                description: How the value of the label is compared with `values`.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: The values to compare with. Required for `In` and `NotIn`, and not allowed otherwise.
                                type: array
                                items:
                                  type: string
              replicas:
                description: Scales each target to exactly this many replicas. With 0, a CronJob is suspended and a DaemonSet is removed from all nodes. Above 0, the minimum and maximum of an HPA are set to this number. A KEDA ScaledObject is paused at this number.
                type: integer
                minimum: 0
                maximum: 2147483647
              minReplicas:
                description: Scales each target to at least this many replicas. If an HPA or a KEDA ScaledObject scales the target, its minimum is raised instead.
                type: integer
                minimum: 1
                maximum: 2147483647
              maxReplicas:
                description: Scales each target to at most this many replicas. It lowers the bounds of an HPA or a KEDA ScaledObject, and never raises a value.
                type: integer
                minimum: 1
                maximum: 2147483647
              minResources:
                description: Raises the resource requests of containers to at least these values. Limits below them are raised too. The change restarts the Pods.
                type: array
                minItems: 1
                maxItems: 32
                items:
                  description: The minimum requests of one container.
                  type: object
                  required:
                  - containerName
                  - resources
                  properties:
                    containerName:
                      description: The name of a container or init container.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    resources:
                      description: "Quantities by resource, such as `{cpu: 500m, memory: 2Gi}`."
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
              patch:
                description: "A patch to apply to each target: a map, or with `patchType: JSON` a list of operations."
                x-kubernetes-preserve-unknown-fields: true
              patchText:
                description: The patch as JSON text, as an alternative to `patch`. Use it if the patch contains `null`, which `kubectl apply` drops from `patch`.
                type: string
                maxLength: 65536
              patchType:
                description: "How the patch is applied. `Merge` (default): maps are merged, `null` removes a field, and a list replaces the whole list. `Strategic`, for built-in kinds: lists such as `containers` and `env` are merged by key. `JSON`: the operations of RFC 6902."
                type: string
                enum:
                - Merge
                - Strategic
                - JSON
              onChange:
                description: "What happens when someone else changes an overridden field. `Adopt` (default): the field is overridden again, and their value is restored at the end. `Revert`: the field is overridden again, and the original value is restored at the end. `Yield`: their value stays."
                type: string
                enum:
                - Adopt
                - Revert
                - Yield
              priority:
                description: "If two overrides set the same field, the higher priority wins. With equal priorities, the newer override wins. Default: 0."
                type: integer
                minimum: -2147483647
                maximum: 2147483647
              waveTimeout:
                description: "How long to wait for the Pods of each wave. After that the next wave starts anyway, and Pods that are not ready are reported. Default: `5m`."
                type: string
                maxLength: 40
                x-kubernetes-validations:
                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              staggered:
                description: Spreads load by delaying the change and the restore of each target. A given target always gets the same delay.
                type: object
                properties:
                  enabled:
                    description: "Turns the delay on. Default: true if `maxInterval` is set."
                    type: boolean
                  maxInterval:
                    description: The upper bound of the delay.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              clusterScoped:
                description: Set by a ClusterScheduledScaling for its `clusterTargetRefs`. If true, `targetRefs` names cluster-scoped objects. It has an effect only in the namespace where CronResource is installed.
                type: boolean
              endTime:
                description: When the original values are restored, such as `2027-03-01T09:00:00Z`. A time without an offset is in UTC. If a ScheduledScaling controls this override, the ScheduledScaling ends it instead.
                type: string
                maxLength: 64
          status:
            description: The current state of the targets.
            type: object
            properties:
              observedGeneration:
                description: The generation of the spec that this describes.
                type: integer
                default: -1
              conditions:
                description: "`Ready`, and the other conditions of the kind. For `helm --wait` and Flux, `Reconciling` is true while `Ready` is `Unknown`, and `Stalled` is true while `Ready` is `False`."
                type: array
                items:
                  description: One condition.
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      description: The type of the condition, such as `Ready`.
                      type: string
                    status:
                      description: The status of the condition.
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      description: The cause of the status, as one CamelCase word.
                      type: string
                    message:
                      description: An explanation of the status.
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that this describes.
                      type: integer
              targets:
                description: The number of objects that this override applies to or has yet to restore.
                type: integer
              applied:
                description: The number of targets that have the requested values.
                type: integer
              pending:
                description: The number of targets that are waiting for their turn to be changed or restored.
                type: integer
              problems:
                description: The first 100 problems, the most serious first.
                type: array
                items:
                  description: A problem with one target.
                  type: object
                  required:
                  - target
                  - reason
                  - message
                  properties:
                    target:
                      description: The kind and name of the target, or the item of `targetRefs` that has the problem.
                      type: string
                    reason:
                      description: The cause of the problem, as one CamelCase word.
                      type: string
                      enum:
                      - KindNotEnabled
                      - TargetNotFound
                      - TargetRefused
                      - TargetOwned
                      - NotApplicable
                      - RecordUnreadable
                      - ApiUnavailable
                      - Outranked
                      - Yielded
                      - RestoreFailed
                      - RecordLost
                      - PodsNotReady
                      - PodsNotStopped
                      - WaveTimedOut
                      - ChangedByOthers
                    message:
                      description: A description of the problem.
                      type: string
              heldKinds:
                description: The kinds of the objects that this override has changed and not yet restored.
                type: array
                items:
                  type: string
              waves:
                description: The waves in progress. Present only while targets are changed or restored in waves.
                type: array
                items:
                  description: The wave that is being changed.
                  type: object
                  required:
                  - direction
                  - wave
                  - since
                  properties:
                    direction:
                      description: Whether this entry is for the targets that scale up or those that scale down.
                      type: string
                      enum:
                      - Growing
                      - Shrinking
                    wave:
                      description: The number of the wave.
                      type: integer
                    since:
                      description: When the wave started. `waveTimeout` counts from this time.
                      type: string
                      format: date-time
              tracked:
                description: Internal. What the controller remembers about each target, up to 256 KiB in all.
                type: array
                items:
                  description: A target that is overridden, or that has been restored and whose Pods are still awaited.
                  type: object
                  required:
                  - target
                  properties:
                    target:
                      description: The kind and name of the target.
                      type: string
                    uid:
                      description: The UID of the target.
                      type: string
                    revision:
                      description: A hash of the overridden values. Absent once the original values are restored.
                      type: string
                    copy:
                      description: The original values as JSON. They are used if someone removes the record annotation from the target.
                      type: string
                    unready:
                      description: How many Pods of the target were not ready before the change. The controller does not wait for that many.
                      type: integer
                    waitingSince:
                      description: When the target was changed. Present until its Pods match the change.
                      type: string
                      format: date-time
                    refusedSince:
                      description: When the controller first saw that the missing Pods of the target were not being created.
                      type: string
                      format: date-time
              deadline:
                description: "While `Ready` is Unknown: the time by which the controller will write the status again."
                type: string
                format: date-time
              wokenAt:
                description: Internal. The controller writes this time when it sees a target change, to trigger a sync.
                type: string
                format: date-time
              released:
                description: The total resource requests of the Pods that this override has stopped. Absent if there are none.
                type: object
                required:
                - cpuMillis
                - memoryBytes
                properties:
                  cpuMillis:
                    description: CPU, in thousandths of a core.
                    type: integer
                  memoryBytes:
                    description: Memory, in bytes.
                    type: integer
            default:
              observedGeneration: -1
