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
        description: Changes existing objects for as long as it exists, and puts them back when it is deleted.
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
            description: Which objects have which values while this exists.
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
                description: A note for people. It changes nothing.
                type: string
                maxLength: 4096
              targetRefs:
                description: The objects to change, in the same namespace.
                type: array
                minItems: 1
                maxItems: 500
                items:
                  description: Objects of one kind, by name or by label.
                  type: object
                  required:
                  - apiVersion
                  - kind
                  x-kubernetes-validations:
                  - rule: "has(self.name) ? !has(self.names) && !has(self.labelSelector) : has(self.names) != has(self.labelSelector)"
                    message: "set one of name, names and labelSelector; labelSelector: {} selects all"
                  properties:
                    apiVersion:
                      description: "Such as `apps/v1`. Only the group counts: the enabled version is the one written to."
                      type: string
                      minLength: 1
                      maxLength: 253
                    kind:
                      description: Such as `Deployment`. The operator must have enabled it.
                      type: string
                      minLength: 1
                      maxLength: 253
                    name:
                      description: The name of the object.
                      type: string
                      minLength: 1
                      maxLength: 253
                    names:
                      description: "In place of `name`: several names."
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
                                description: How it relates to `values`.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: For `In` and `NotIn`.
                                type: array
                                items:
                                  type: string
                    wave:
                      description: "Targets that grow go in order of wave, the lowest first, and those that shrink the highest first. Default: 0."
                      type: integer
                      minimum: -1000
                      maximum: 1000
              excludeRefs:
                description: Objects to leave alone.
                type: array
                maxItems: 500
                items:
                  description: Objects that match all of the given parts.
                  type: object
                  x-kubernetes-validations:
                  - rule: has(self.kind) || has(self.name) || has(self.names) || has(self.labelSelector)
                    message: set kind, name, names or labelSelector
                  properties:
                    apiVersion:
                      description: "Only the group counts. Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    kind:
                      description: "Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    name:
                      description: "Default: any."
                      type: string
                      minLength: 1
                      maxLength: 253
                    names:
                      description: "In place of `name`: several names."
                      type: array
                      minItems: 1
                      maxItems: 500
                      items:
                        type: string
                        minLength: 1
                        maxLength: 253
                    labelSelector:
                      description: "Default: any labels."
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
                                description: How it relates to `values`.
                                type: string
                                enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              values:
                                description: For `In` and `NotIn`.
                                type: array
                                items:
                                  type: string
              replicas:
                description: Exactly this many replicas. At 0 a CronJob is suspended and a DaemonSet matches no node; above 0 an HPA is pinned. A ScaledObject is paused at this number.
                type: integer
                minimum: 0
                maximum: 2147483647
              minReplicas:
                description: At least this many replicas. Where an HPA or a ScaledObject scales the target, that gets the floor.
                type: integer
                minimum: 1
                maximum: 2147483647
              maxReplicas:
                description: At most this many replicas. It lowers the bounds of an HPA or a ScaledObject, and raises nothing.
                type: integer
                minimum: 1
                maximum: 2147483647
              minResources:
                description: At least these requests. Limits below them are raised too. Changing them restarts the Pods.
                type: array
                minItems: 1
                maxItems: 32
                items:
                  description: The floor of one container.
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
                description: "Any other change: a map, or for `patchType: JSON` a list of operations."
                x-kubernetes-preserve-unknown-fields: true
              patchText:
                description: "In place of `patch`: the same as JSON text, from which `kubectl apply` drops no `null`."
                type: string
                maxLength: 65536
              patchType:
                description: "`Merge` (default): maps merge, `null` removes, and a list replaces the whole list. `Strategic`, for built-in kinds: containers, variables and the like merge by their key. `JSON`: the operations of RFC 6902."
                type: string
                enum:
                - Merge
                - Strategic
                - JSON
              onChange:
                description: "When someone else changes an overridden field. `Adopt` (default): it is overridden again, and their value comes back at the end. `Revert`: likewise, but the first original comes back. `Yield`: their value stands."
                type: string
                enum:
                - Adopt
                - Revert
                - Yield
              priority:
                description: "Where overrides disagree the higher wins, then the newer. Default: 0."
                type: integer
                minimum: -2147483647
                maximum: 2147483647
              waveTimeout:
                description: "How long Pods are waited for. After that the next wave goes anyway, and Pods that are not ready are reported. Default: 5m."
                type: string
                maxLength: 40
                x-kubernetes-validations:
                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              staggered:
                description: Spreads the targets, going in and coming out, by a delay that is fixed for each.
                type: object
                properties:
                  enabled:
                    description: "Turns the delay on. Default: true if `maxInterval` is set."
                    type: boolean
                  maxInterval:
                    description: The delay is less than this.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              endTime:
                description: When the targets are put back, such as `2027-03-01T09:00:00Z`; without an offset it is UTC. While a ScheduledScaling controls the override, that ends it instead.
                type: string
                maxLength: 64
          status:
            description: What was observed.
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
                  description: One aspect of the state.
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  properties:
                    type:
                      description: Which aspect.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      description: Why, as one word for programs.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                      format: date-time
                    observedGeneration:
                      description: The generation of the spec that this describes.
                      type: integer
              targets:
                description: How many objects this applies to, or has yet to put back.
                type: integer
              applied:
                description: How many of them have the values asked for.
                type: integer
              pending:
                description: How many of them are waiting for their turn, going in or coming out.
                type: integer
              problems:
                description: The first 100 problems, the gravest first.
                type: array
                items:
                  description: A target that does not have the values asked for.
                  type: object
                  required:
                  - target
                  - reason
                  - message
                  properties:
                    target:
                      description: Its kind and name, or the entry of `targetRefs`.
                      type: string
                    reason:
                      description: Why, as one word for programs.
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
                      description: Why, for people.
                      type: string
              heldKinds:
                description: The kinds of the objects that this has changed and not yet put back.
                type: array
                items:
                  type: string
              waves:
                description: Present while targets move in waves.
                type: array
                items:
                  description: The wave whose turn it is.
                  type: object
                  required:
                  - direction
                  - wave
                  - since
                  properties:
                    direction:
                      description: Of which targets.
                      type: string
                      enum:
                      - Growing
                      - Shrinking
                    wave:
                      description: Its number.
                      type: integer
                    since:
                      description: When its turn came. `waveTimeout` counts from here.
                      type: string
                      format: date-time
              tracked:
                description: The controller's notes on each target, up to 256 KiB.
                type: array
                items:
                  description: A target that this has changed, or has put back and still waits for.
                  type: object
                  required:
                  - target
                  properties:
                    target:
                      description: Its kind and name.
                      type: string
                    uid:
                      description: Its UID.
                      type: string
                    revision:
                      description: A hash of the overridden values. Absent once they are put back.
                      type: string
                    copy:
                      description: Its original values as JSON, in case the record on the target is removed.
                      type: string
                    unready:
                      description: How many of its Pods were not ready before the change. So many are not waited for.
                      type: integer
                    waitingSince:
                      description: When it was changed, if its Pods have not followed yet.
                      type: string
                      format: date-time
                    refusedSince:
                      description: Since when its missing Pods are not being created.
                      type: string
                      format: date-time
              deadline:
                description: "While `Ready` is Unknown: the time by which the controller will write the status again."
                type: string
                format: date-time
              wokenAt:
                description: When the controller last saw a target change, and wrote this in order to be called.
                type: string
                format: date-time
              released:
                description: The requests of the Pods that do not run because of this. Absent if there are none.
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
