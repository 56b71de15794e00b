# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterscheduledscalings.cronresource.io
spec:
  group: cronresource.io
  scope: Cluster
  names:
    kind: ClusterScheduledScaling
    listKind: ClusterScheduledScalingList
    plural: clusterscheduledscalings
    singular: clusterscheduledscaling
    shortNames:
    - csscale
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Schedule
      type: string
      jsonPath: .status.schedule
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Held
      type: integer
      jsonPath: .status.namespaces.held
    - name: Free
      type: integer
      jsonPath: .status.namespaces.free
    - name: Opted-out
      type: integer
      jsonPath: .status.namespaces.optedOut
    - name: Trouble
      type: integer
      jsonPath: .status.namespaces.inTrouble
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Applies one scaling schedule to many namespaces, by creating a ScheduledScaling of the same name in each.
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
            description: Which namespaces get a ScheduledScaling, and the spec of that ScheduledScaling.
            type: object
            required:
            - schedule
            x-kubernetes-validations:
            - rule: "!(has(self.replicas) && has(self.minReplicas))"
              message: set replicas or minReplicas, not both
            - rule: "!(has(self.replicas) && has(self.maxReplicas))"
              message: set replicas or maxReplicas, not both
            - rule: "!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas"
              message: minReplicas must not be above maxReplicas
            - rule: "!has(self.wakeOnVisit) || has(self.optOutOptions) && has(self.optOutOptions.allowOptOut) && self.optOutOptions.allowOptOut"
              message: "wakeOnVisit needs optOutOptions.allowOptOut: true, because its button creates an opt-out"
            - rule: has(self.schedule.duration) || has(self.schedule.until) || has(self.schedule.endTime) && !has(self.schedule.cron) && !has(self.schedule.crons) && !has(self.schedule.repeatInterval)
              message: schedule needs duration or until, or else only startTime and endTime
            - rule: "!has(self.schedule.replicas)"
              message: replicas goes beside schedule, not inside it
            - rule: "!has(self.when) || self.when != 'Outside' || !has(self.schedule.maxCount)"
              message: "schedule.maxCount cannot be set together with when: Outside"
            - rule: "!has(self.when) || self.when != 'Outside' || !has(self.schedule.scheduleWindow)"
              message: "schedule.scheduleWindow cannot be set together with when: Outside"
            - rule: has(self.targetRefs) || has(self.clusterTargetRefs)
              message: set targetRefs or clusterTargetRefs
            - rule: has(self.targetRefs) == has(self.namespaceSelector)
              message: "namespaceSelector and targetRefs go together; namespaceSelector: {} selects all"
            properties:
              namespaceSelector:
                description: Selects namespaces by label. `{}` selects all. `kube-*` and the namespaces of CronResource and Metacontroller are never selected. Required with `targetRefs`.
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
              excludeNamespaces:
                description: Namespaces to leave out, by name.
                type: array
                maxItems: 1000
                items:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              timeZoneFromNamespace:
                description: If true, the annotation `cronresource.io/time-zone` on a namespace replaces `schedule.timeZone` in that namespace.
                type: boolean
              schedule:
                description: When runs start and end.
                type: object
                x-kubernetes-validations:
                - rule: "[has(self.cron), has(self.crons), has(self.repeatInterval)].filter(given, given).size() <= 1"
                  message: set only one of cron, crons and repeatInterval
                - rule: "!(has(self.cron) || has(self.crons)) || !has(self.scheduleType) || self.scheduleType in ['Cron', 'Immediately']"
                  message: cron and crons need scheduleType Cron or Immediately
                - rule: "!has(self.repeatInterval) || !has(self.scheduleType) || self.scheduleType in ['Repeat', 'Immediately']"
                  message: repeatInterval needs scheduleType Repeat or Immediately
                - rule: "!has(self.scheduleType) || self.scheduleType != 'Cron' || has(self.cron) || has(self.crons)"
                  message: scheduleType Cron needs cron or crons
                - rule: "!has(self.scheduleType) || self.scheduleType != 'Once' || has(self.startTime)"
                  message: scheduleType Once needs startTime
                - rule: "!has(self.every) || has(self.scheduleType) && self.scheduleType in ['Daily', 'Weekly']"
                  message: every needs scheduleType Daily or Weekly
                - rule: "!(has(self.duration) && has(self.until))"
                  message: set duration or until, not both
                properties:
                  scheduleType:
                    description: "How the scheduled times are computed. Default: `Cron` if `cron` or `crons` is set, `Repeat` if `repeatInterval` is set, and otherwise `Hourly`. A ScheduledScaling with only a `startTime` and an end is `Once`."
                    type: string
                    enum:
                    - Cron
                    - Repeat
                    - Hourly
                    - Daily
                    - Weekly
                    - Once
                    - Immediately
                    - ImmediatelyOnce
                  cron:
                    description: A cron expression with five fields, as in a CronJob, or a descriptor such as `@daily`.
                    type: string
                    maxLength: 512
                  crons:
                    description: Several cron expressions. The schedule is due whenever any of them is.
                    type: array
                    minItems: 1
                    maxItems: 100
                    items:
                      type: string
                      maxLength: 512
                  repeatInterval:
                    description: "The interval between scheduled times, at least `1s`. Default: `1h`."
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  every:
                    description: "With `scheduleType` `Daily` or `Weekly`, the number of days or weeks between scheduled times. Default: 1."
                    type: integer
                    minimum: 1
                    maximum: 1000
                  timeZone:
                    description: "The time zone of the schedule, as a tz database name such as `Europe/Berlin`. Default: UTC."
                    type: string
                    maxLength: 64
                  staggered:
                    description: Spreads load by delaying the schedule. The delay is computed from the name of the object, so it is the same every time.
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
                  startTime:
                    description: The schedule is not due before this time, and intervals count from it. Use RFC 3339. A time without an offset is in `timeZone`.
                    type: string
                    maxLength: 64
                  endTime:
                    description: The schedule is not due at or after this time, and the objects of all runs are deleted at this time. Use RFC 3339. A time without an offset is in `timeZone`.
                    type: string
                    maxLength: 64
                  scheduleWindow:
                    description: How long after its scheduled time a run may still start. A run that cannot start by then is recorded as `Missed`.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  eligibleDays:
                    description: The only weekdays on which the schedule is due, each written as `Mon`, `Monday` or `Everyday`.
                    type: array
                    minItems: 1
                    maxItems: 16
                    items:
                      type: string
                      maxLength: 16
                  excludeDates:
                    description: "Days on which the schedule is not due: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                    type: array
                    maxItems: 1000
                    items:
                      type: string
                      maxLength: 32
                  excludeCalendars:
                    description: The names of HolidayCalendars. The schedule is not due on their dates.
                    type: array
                    maxItems: 8
                    items:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  duration:
                    description: "Makes each run a window: its objects exist for this long after the scheduled time. A bare number is minutes."
                    x-kubernetes-int-or-string: true
                    maxLength: 40
                    minimum: 1
                    pattern: ^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$|^ *[0-9]+ *$
                  until:
                    description: "Makes each run a window: its objects exist until the next time that this cron expression is due."
                    type: string
                    maxLength: 512
                  catchUp:
                    description: "Which overdue runs start after an outage: only the `Latest`, or `All` that are still within `scheduleWindow`. `All` requires `scheduleWindow`. Default: `Latest`."
                    type: string
                    enum:
                    - Latest
                    - All
                  maxCount:
                    description: The schedule stops after this many runs have started.
                    type: integer
                    minimum: 1
                  replicas:
                    description: "How many copies of the template each run creates. Default: 1."
                    type: integer
                    minimum: 1
                    maximum: 500
              when:
                description: "With `Inside`, the targets are overridden while a window of the schedule is open. With `Outside`, they are overridden while no window is open. Default: `Inside`."
                type: string
                enum:
                - Inside
                - Outside
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
              targetRefs:
                description: The objects to change in each selected namespace.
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
              suspend:
                description: If true, the original values of all targets are restored, and no target is overridden.
                type: boolean
              optOutOptions:
                description: Whether a ScheduleOptOut may skip or postpone this schedule, and within which limits.
                type: object
                properties:
                  allowOptOut:
                    description: "If true, ScheduleOptOuts are allowed. Default: false."
                    type: boolean
                  maxAllowedDuration:
                    description: "The maximum duration of one opt-out. Default: no limit."
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  maxAllowedTimes:
                    description: "How many opt-outs may be used. Default: no limit."
                    type: integer
                    minimum: 0
                    maximum: 100
                  resetPeriod:
                    description: "The period that `maxAllowedTimes` applies to. Only opt-outs that start within this time of a new opt-out are counted. Default: all are counted."
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  approval:
                    description: Whether opt-outs need approval, and by whom.
                    type: object
                    properties:
                      required:
                        description: "If true, an opt-out takes effect only after its `status.approval.approved` is set to true. Default: true if `allowSelf` is false, otherwise false."
                        type: boolean
                      requireNames:
                        description: "If true, an opt-out must set `spec.requester`, and an approval must set `status.approval.approver`. Default: false."
                        type: boolean
                      allowSelf:
                        description: "If false, requesters cannot approve their own opt-outs, and `requireNames` is implied. Default: true."
                        type: boolean
              wakeOnVisit:
                description: While a target is scaled to zero, its URL shows a page with a button that wakes it by creating a ScheduleOptOut. Needs `optOutOptions.allowOptOut`, and an installation with the wake server.
                type: object
                required:
                - duration
                properties:
                  duration:
                    description: How long the button keeps the targets awake. At most `optOutOptions.maxAllowedDuration`.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              clusterTargetRefs:
                description: Cluster-scoped objects to change, such as a Karpenter NodePool. They follow `schedule` in its own time zone, without a stagger.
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
              notify:
                description: HTTP endpoints to notify of failures, missed runs, recoveries, opt-out requests and windows that end soon.
                type: array
                maxItems: 8
                items:
                  description: One receiver. By default, the ScheduledScaling in each namespace sends its own notifications, with Secrets from that namespace. If the item has an inline `endpoint`, an inline header or a `namespace`, the policy sends them instead, and the item is not copied to the namespaces.
                  type: object
                  required:
                  - http
                  oneOf:
                  - required:
                    - "on"
                  - required:
                    - "true"
                  properties:
                    "on":
                      description: "When to send: one or a list of `Failed`, `Missed`, `Recovered`, `OptOutRequested`, `EndingSoon`."
                      x-kubernetes-preserve-unknown-fields: true
                      pattern: ^(Failed|Missed|Recovered|OptOutRequested|EndingSoon)$
                      minItems: 1
                      maxItems: 5
                      items:
                        type: string
                        enum:
                        - Failed
                        - Missed
                        - Recovered
                        - OptOutRequested
                        - EndingSoon
                    "true":
                      description: The same as `on`, which kubectl and Helm turn into `true` unless it is in quotes.
                      x-kubernetes-preserve-unknown-fields: true
                      pattern: ^(Failed|Missed|Recovered|OptOutRequested|EndingSoon)$
                      minItems: 1
                      maxItems: 5
                      items:
                        type: string
                        enum:
                        - Failed
                        - Missed
                        - Recovered
                        - OptOutRequested
                        - EndingSoon
                    before:
                      description: "For `EndingSoon`, how long before the end the notification is sent. Default: `15m`."
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                      - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                        message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                    http:
                      description: The HTTP request to send. A response status of 300 or more counts as a failure.
                      type: object
                      x-kubernetes-validations:
                      - rule: has(self.endpoint) != has(self.endpointFrom)
                        message: set either endpoint or endpointFrom
                      properties:
                        endpoint:
                          description: The `http://` or `https://` URL to send the request to. Set either this or `endpointFrom`.
                          type: string
                          maxLength: 8192
                        endpointFrom:
                          description: Reads the URL from a Secret, as an alternative to `endpoint`. The curl image must have curl 8.3 or later.
                          type: object
                          required:
                          - secretKeyRef
                          properties:
                            secretKeyRef:
                              description: A key of a Secret in the Job's namespace.
                              type: object
                              required:
                              - name
                              - key
                              properties:
                                name:
                                  description: The name of the Secret.
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                key:
                                  description: The key in the Secret.
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-._A-Za-z0-9]+$
                        headers:
                          description: Headers to send.
                          type: array
                          maxItems: 32
                          items:
                            description: One header.
                            type: object
                            required:
                            - name
                            x-kubernetes-validations:
                            - rule: has(self.value) != has(self.valueFrom)
                              message: set either value or valueFrom
                            properties:
                              name:
                                description: The name of the header.
                                type: string
                                maxLength: 256
                                pattern: ^[-A-Za-z0-9!#$%&'*+.^_`|~]+$
                              value:
                                description: The value of the header, on one line. Set either this or `valueFrom`.
                                type: string
                                maxLength: 8192
                              valueFrom:
                                description: Reads the value of the header from a Secret.
                                type: object
                                required:
                                - secretKeyRef
                                properties:
                                  secretKeyRef:
                                    description: A key of a Secret in the Job's namespace.
                                    type: object
                                    required:
                                    - name
                                    - key
                                    properties:
                                      name:
                                        description: The name of the Secret.
                                        type: string
                                        maxLength: 253
                                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                      key:
                                        description: The key in the Secret.
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-._A-Za-z0-9]+$
                        timeout:
                          description: "How long the request may take. Default: `30s`."
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        method:
                          description: "The HTTP method. Default: `POST`."
                          type: string
                          enum:
                          - POST
                          - PUT
                          - PATCH
                        format:
                          description: "The built-in format of the request body. Default: `JSON`."
                          type: string
                          enum:
                          - JSON
                          - Slack
                        body:
                          description: A custom JSON body. Inside a string, `${notification.FIELD}` is replaced by that field of the `JSON` format.
                          type: string
                          maxLength: 16384
                    namespace:
                      description: "The namespace in which the Job that sends the request runs, and from which its Secrets are read. Default: the namespace where CronResource is installed."
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          status:
            description: The state of the selected namespaces.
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
              phase:
                description: The state of the policy, in one word.
                type: string
                enum:
                - Waiting
                - Active
                - Suspended
                - Invalid
              schedule:
                description: A summary of the schedule, shown by `kubectl get`.
                type: string
              namespaces:
                description: The number of namespaces in each state. The other counts add up to `selected`.
                type: object
                required:
                - selected
                - held
                - free
                - optedOut
                - inTrouble
                - pending
                properties:
                  selected:
                    description: The number of namespaces that this policy selects.
                    type: integer
                  held:
                    description: The number of namespaces whose targets are overridden now.
                    type: integer
                  free:
                    description: The number of namespaces whose targets have their original values.
                    type: integer
                  optedOut:
                    description: The number of namespaces with an active ScheduleOptOut.
                    type: integer
                  inTrouble:
                    description: The number of namespaces with a problem. `status.problems` describes them.
                    type: integer
                  pending:
                    description: The number of namespaces whose ScheduledScaling does not have the latest spec yet, or whose targets are being changed or restored.
                    type: integer
              clusterTargets:
                description: The state of the objects in `clusterTargetRefs`. The values mean the same as the counts of `namespaces`.
                type: string
                enum:
                - Held
                - Free
                - OptedOut
                - InTrouble
                - Pending
              problems:
                description: The first 100 namespaces that have a problem, sorted by name.
                type: array
                items:
                  description: A namespace that has a problem.
                  type: object
                  required:
                  - namespace
                  - reason
                  - message
                  properties:
                    namespace:
                      description: The name of the namespace.
                      type: string
                    reason:
                      description: The cause of the problem, as one CamelCase word.
                      type: string
                    message:
                      description: A description of the problem.
                      type: string
              savings:
                description: The resource requests of the Pods that this schedule has stopped. This saves money only if a node autoscaler removes the unused nodes.
                type: object
                required:
                - cpuMillis
                - memoryBytes
                - sinceTime
                - cpuCoreHours
                - memoryGiBHours
                properties:
                  cpuMillis:
                    description: CPU released now, in thousandths of a core.
                    type: integer
                  memoryBytes:
                    description: Memory released now, in bytes.
                    type: integer
                  sinceTime:
                    description: When `cpuMillis` or `memoryBytes` last changed. `cpuCoreHours` and `memoryGiBHours` are counted up to this time.
                    type: string
                    format: date-time
                  cpuCoreHours:
                    description: CPU released so far, in cores times hours.
                    type: number
                  memoryGiBHours:
                    description: Memory released so far, in GiB times hours.
                    type: number
              calendars:
                description: The last valid dates of each HolidayCalendar in use. They apply while the calendar is missing or invalid.
                type: array
                items:
                  description: The saved dates of one HolidayCalendar.
                  type: object
                  required:
                  - name
                  - dates
                  properties:
                    name:
                      description: The name of the HolidayCalendar.
                      type: string
                    dates:
                      description: The dates of the calendar. If it has more than 100, only the yearly dates and the next upcoming dates are saved.
                      type: array
                      items:
                        type: string
                    workingDates:
                      description: The working dates of the calendar, or the next 100 of them.
                      type: array
                      items:
                        type: string
              notifications:
                description: The latest notifications, newest first.
                type: array
                items:
                  description: One notification.
                  type: object
                  required:
                  - job
                  - occasion
                  - message
                  - time
                  - receiver
                  - state
                  properties:
                    job:
                      description: The name of the Job that sends the notification.
                      type: string
                    occasion:
                      description: The event that caused the notification.
                      type: string
                      enum:
                      - Failed
                      - Missed
                      - Recovered
                      - OptOutRequested
                      - EndingSoon
                    namespace:
                      description: In a ClusterScheduledScaling, the namespace that the notification is about.
                      type: string
                    subject:
                      description: The run, schedule, revision or opt-out that the notification is about.
                      type: string
                    message:
                      description: The text of the notification.
                      type: string
                    time:
                      description: When the controller saw the event.
                      type: string
                      format: date-time
                    endTime:
                      description: For `EndingSoon`, the time of the end.
                      type: string
                      format: date-time
                    receiver:
                      description: Identifies the item of `spec.notify` that receives the notification.
                      type: string
                    state:
                      description: The delivery state. `Forwarded` means that a ClusterScheduledScaling sends the notification.
                      type: string
                      enum:
                      - Pending
                      - Requested
                      - Sending
                      - Sent
                      - Failed
                      - Forwarded
                    waitingSince:
                      description: When the controller began to wait for the Job to appear.
                      type: string
                      format: date-time
                    failure:
                      description: Why the notification could not be sent.
                      type: string
              unrecovered:
                description: Internal. Identifies a failure for which no `Recovered` notification has been sent yet.
                type: string
              notifiedReasons:
                description: Internal. The reasons of the `Ready` condition that have been notified since the last recovery.
                type: array
                items:
                  type: string
              requests:
                description: The latest 20 requests by users, newest first.
                type: array
                items:
                  description: One request by a user.
                  type: object
                  required:
                  - action
                  - user
                  - time
                  properties:
                    action:
                      description: "`run`, `rerun`, `dismiss`, `backfill`, `cancel-backfill`, `deploy`, `pause`, `resume`, `opt-out`, `approve` or `decline`."
                      type: string
                    user:
                      description: The user, as the API server knows them.
                      type: string
                    time:
                      description: When the controller saw the request.
                      type: string
                      format: date-time
                    subject:
                      description: The run, backfill or opt-out that the request is about.
                      type: string
                    token:
                      description: Internal. Identifies the runs that the request started.
                      type: string
              lastRequest:
                description: Internal. Identifies the value of `cronresource.io/request` that was last seen.
                type: string
              heldEvents:
                description: Internal. Events that will be created in the next sync, so that they do not delay the objects of a run.
                type: array
                items:
                  description: One Event.
                  type: object
                  required:
                  - name
                  - reason
                  - message
                  - time
                  properties:
                    name:
                      description: The name of the Event.
                      type: string
                    reason:
                      description: The reason of the Event.
                      type: string
                    message:
                      description: The message of the Event.
                      type: string
                    warning:
                      description: True for the type `Warning`.
                      type: boolean
                    time:
                      description: When the event happened.
                      type: string
                      format: date-time
              forwarded:
                description: Internal. Identifies the notifications of the last hour that this policy has collected from its ScheduledScalings, so that none is sent twice.
                type: array
                items:
                  type: string
              awaited:
                description: Internal. The ScheduledScalings that the controller is waiting for.
                type: object
                required:
                - hash
                - sinceTime
                properties:
                  hash:
                    description: A hash that identifies the set of ScheduledScalings.
                    type: string
                  sinceTime:
                    description: When the controller began to wait for this set.
                    type: string
                    format: date-time
            default:
              observedGeneration: -1
