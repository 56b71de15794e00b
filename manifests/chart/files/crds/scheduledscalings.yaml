# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scheduledscalings.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: ScheduledScaling
    listKind: ScheduledScalingList
    plural: scheduledscalings
    singular: scheduledscaling
    shortNames:
    - sscale
    categories:
    - scheduled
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
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Next
      type: string
      jsonPath: .status.nextScheduleTime
    - name: Last
      type: date
      jsonPath: .status.lastScheduleTime
    - name: Outcome
      type: string
      jsonPath: .status.history[0].outcome
    - name: Runs
      type: integer
      jsonPath: .status.runCount
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Scales or patches existing objects on a schedule, and restores their original values afterwards.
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
            description: Which objects to override, with which values, and when.
            type: object
            required:
            - schedule
            - targetRefs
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
            properties:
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
              clusterScoped:
                description: Set by a ClusterScheduledScaling for its `clusterTargetRefs`. If true, `targetRefs` names cluster-scoped objects. It has an effect only in the namespace where CronResource is installed.
                type: boolean
              notify:
                description: HTTP endpoints to notify of failures, missed runs, recoveries, opt-out requests and windows that end soon.
                type: array
                maxItems: 8
                items:
                  description: One receiver.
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
              notifyPolicy:
                description: Internal. Set by a ClusterScheduledScaling. The notifications to record in `status.notifications`, which the ClusterScheduledScaling then sends.
                type: array
                maxItems: 8
                items:
                  description: One of the policy's receivers.
                  type: object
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
                    before:
                      description: "For `EndingSoon`, how long before the end the notification is sent. Default: `15m`."
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                      - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                        message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
          status:
            description: The current and past windows, the next window, and the resources saved.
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
                description: The state of the schedule, in one word.
                type: string
                enum:
                - Waiting
                - Active
                - Paused
                - Suspended
                - Completed
                - Invalid
              schedule:
                description: A summary of the schedule, shown by `kubectl get`.
                type: string
              nextScheduleTime:
                description: The next time at which the schedule is due.
                type: string
                format: date-time
              lastScheduleTime:
                description: The scheduled time of the latest run that the schedule itself started.
                type: string
                format: date-time
              lastSuccessfulTime:
                description: When a run last succeeded, or ran to its planned end.
                type: string
                format: date-time
              runCount:
                description: How many runs have started. A retry is not another run.
                type: integer
              manualRunCount:
                description: How many runs were started by `run-now`, a backfill or a rerun. They do not count towards `maxCount`.
                type: integer
              counts:
                description: The number of history entries by outcome, including those that are no longer in `history`.
                type: object
                properties:
                  succeeded:
                    description: The number of entries with the outcome `Succeeded`.
                    type: integer
                  failed:
                    description: The number of entries with the outcome `Failed`.
                    type: integer
                  timedOut:
                    description: The number of entries with the outcome `TimedOut`.
                    type: integer
                  ended:
                    description: The number of entries with the outcome `Ended`.
                    type: integer
                  replaced:
                    description: The number of entries with the outcome `Replaced`.
                    type: integer
                  lost:
                    description: The number of entries with the outcome `Lost`.
                    type: integer
                  missed:
                    description: The number of entries with the outcome `Missed`.
                    type: integer
                  skipped:
                    description: The number of entries with the outcome `Skipped`.
                    type: integer
              pending:
                description: The runs that are due, and have no objects yet.
                type: array
                items:
                  description: A run that is waiting for its turn, or for its first object to appear.
                  type: object
                  required:
                  - name
                  - scheduledTime
                  - index
                  properties:
                    name:
                      description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                      type: string
                    scheduledTime:
                      description: The time at which the run was due. This is also called its slot.
                      type: string
                      format: date-time
                    staggerSeconds:
                      description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                      type: integer
                    index:
                      description: The number of the run, which is the value of `${run.index}`.
                      type: integer
                    manual:
                      description: True if a `run-now` request started the run.
                      type: boolean
                    backfill:
                      description: Identifies the backfill or the rerun that started the run.
                      type: string
                    attempt:
                      description: The number of the attempt. Absent for the first attempt.
                      type: integer
                    fromWave:
                      description: "Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs."
                      type: integer
                    variables:
                      description: The variables that a `run-now`, backfill or rerun set for the run.
                      type: object
                      additionalProperties:
                        type: string
                    endTime:
                      description: When the window of the run closes.
                      type: string
                      format: date-time
                    requestTime:
                      description: When the controller began to wait for the objects of the run to appear.
                      type: string
                      format: date-time
                    objects:
                      description: The objects to create. Set together with `requestTime`.
                      type: array
                      items:
                        type: string
                    dueTime:
                      description: For a retry, when the backoff ends.
                      type: string
                      format: date-time
                    delayedBy:
                      description: What made the run late. Such a run waits for its turn, and is not skipped.
                      type: string
                      enum:
                      - Outage
                      - Backfill
              active:
                description: The runs in progress, oldest first.
                type: array
                items:
                  description: A run that has started and has no outcome yet.
                  type: object
                  required:
                  - name
                  - scheduledTime
                  - index
                  - startTime
                  - objects
                  properties:
                    name:
                      description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                      type: string
                    scheduledTime:
                      description: The time at which the run was due. This is also called its slot.
                      type: string
                      format: date-time
                    staggerSeconds:
                      description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                      type: integer
                    index:
                      description: The number of the run, which is the value of `${run.index}`.
                      type: integer
                    manual:
                      description: True if a `run-now` request started the run.
                      type: boolean
                    backfill:
                      description: Identifies the backfill or the rerun that started the run.
                      type: string
                    attempt:
                      description: The number of the attempt. Absent for the first attempt.
                      type: integer
                    fromWave:
                      description: "Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs."
                      type: integer
                    variables:
                      description: The variables that a `run-now`, backfill or rerun set for the run.
                      type: object
                      additionalProperties:
                        type: string
                    endTime:
                      description: When the window of the run closes.
                      type: string
                      format: date-time
                    requestTime:
                      description: When the controller began to wait for the objects of the run to appear.
                      type: string
                      format: date-time
                    startTime:
                      description: When the run started, or when a held window was resumed.
                      type: string
                      format: date-time
                    timeoutTime:
                      description: When the run times out.
                      type: string
                      format: date-time
                    cutoffTime:
                      description: When `schedule.endTime`, or a day that is not in `eligibleDays`, ends the run.
                      type: string
                      format: date-time
                    releaseTime:
                      description: When `retention.afterWindow` ends, and the objects are deleted.
                      type: string
                      format: date-time
                    willExtend:
                      description: True if the next scheduled time will extend the window.
                      type: boolean
                    held:
                      description: True for a window that has no objects for now, because of a suspension or an opt-out.
                      type: boolean
                    missingTime:
                      description: When an object of the run was first found missing. After 30 s the run is `Lost`.
                      type: string
                      format: date-time
                    superseded:
                      description: True once a later run has started.
                      type: boolean
                    recovered:
                      description: True if the run was missing from the status, and was adopted from its objects. It is not retried.
                      type: boolean
                    cause:
                      description: What went wrong in a Pod. It is stored so that it outlives the Pod.
                      type: object
                      properties:
                        container:
                          description: The container that failed or could not start.
                          type: string
                        exitCode:
                          description: The exit code of that container.
                          type: integer
                        reason:
                          description: The reason that Kubernetes gave, such as `OOMKilled`, `ImagePullBackOff` or `Evicted`.
                          type: string
                    objects:
                      description: The objects of the run.
                      type: array
                      items:
                        type: string
                    awaited:
                      description: The objects that have not appeared yet.
                      type: array
                      items:
                        type: string
                    succeeded:
                      description: The objects that have succeeded.
                      type: array
                      items:
                        type: string
                    finished:
                      description: The Jobs and Pods of a window that have finished, and are never created again.
                      type: array
                      items:
                        type: string
              retained:
                description: The finished runs whose objects are kept, newest first.
                type: array
                items:
                  description: A run that is over and whose objects are kept.
                  type: object
                  required:
                  - name
                  - scheduledTime
                  - outcome
                  - finishTime
                  properties:
                    name:
                      description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                      type: string
                    scheduledTime:
                      description: The time at which the run was due. This is also called its slot.
                      type: string
                      format: date-time
                    outcome:
                      description: How the run ended.
                      type: string
                      enum:
                      - Succeeded
                      - Failed
                      - TimedOut
                      - Ended
                      - Replaced
                      - Lost
                      - Missed
                      - Skipped
                    staggerSeconds:
                      description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                      type: integer
                    index:
                      description: The number of the run, which is the value of `${run.index}`.
                      type: integer
                    startTime:
                      description: When the run started.
                      type: string
                      format: date-time
                    finishTime:
                      description: When the run ended.
                      type: string
                      format: date-time
                    endTime:
                      description: When the window of the run closes.
                      type: string
                      format: date-time
                    superseded:
                      description: True once a later run has started.
                      type: boolean
                    deleteTime:
                      description: The latest time at which the objects of the run are deleted.
                      type: string
                      format: date-time
              history:
                description: The latest ten outcomes, newest first.
                type: array
                items:
                  description: A run that is over, or scheduled times that did not run.
                  type: object
                  required:
                  - name
                  - scheduledTime
                  - outcome
                  - message
                  properties:
                    name:
                      description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                      type: string
                    scheduledTime:
                      description: The time at which the run was due. This is also called its slot.
                      type: string
                      format: date-time
                    throughTime:
                      description: The last scheduled time, if the entry covers several.
                      type: string
                      format: date-time
                    outcome:
                      description: How the run ended, or that it did not start.
                      type: string
                      enum:
                      - Succeeded
                      - Failed
                      - TimedOut
                      - Ended
                      - Replaced
                      - Lost
                      - Missed
                      - Skipped
                    message:
                      description: An explanation of the outcome.
                      type: string
                    cause:
                      description: What went wrong in a Pod. It is stored so that it outlives the Pod.
                      type: object
                      properties:
                        container:
                          description: The container that failed or could not start.
                          type: string
                        exitCode:
                          description: The exit code of that container.
                          type: integer
                        reason:
                          description: The reason that Kubernetes gave, such as `OOMKilled`, `ImagePullBackOff` or `Evicted`.
                          type: string
                    staggerSeconds:
                      description: The stagger delay that `scheduledTime` includes, in seconds.
                      type: integer
                    variables:
                      description: The variables that a `run-now`, backfill or rerun set for the run.
                      type: object
                      additionalProperties:
                        type: string
                    requestedBy:
                      description: The user who asked for the run with `run`, `rerun` or `backfill`.
                      type: string
                    refused:
                      description: True if `concurrencyPolicy` or a limit skipped the run. A later edit does not start it.
                      type: boolean
              backfill:
                description: The latest backfill.
                type: object
                required:
                - phase
                properties:
                  id:
                    description: The `id` from the backfill annotation.
                    type: string
                  phase:
                    description: The state of the backfill. `Cancelled` means that the annotation was removed.
                    type: string
                    enum:
                    - Running
                    - Completed
                    - Cancelled
                    - Refused
                  message:
                    description: Why the backfill was refused.
                    type: string
                  total:
                    description: The number of slots in the range.
                    type: integer
                  succeeded:
                    description: The number of slots that have succeeded.
                    type: integer
                  failed:
                    description: The number of slots whose last attempt did not succeed.
                    type: integer
                  failedSlots:
                    description: The first 100 slots that did not succeed.
                    type: array
                    items:
                      type: string
                      format: date-time
                  fromTime:
                    description: The start of the range.
                    type: string
                    format: date-time
                  toTime:
                    description: The end of the range.
                    type: string
                    format: date-time
                  slotTime:
                    description: Internal. The latest slot that was queued, without the stagger delay.
                    type: string
                    format: date-time
                  countedTime:
                    description: Internal. The latest slot that `total` includes, while the slots are still being counted.
                    type: string
                    format: date-time
                  hash:
                    description: Internal. A hash of the annotation value that was refused.
                    type: string
                  variables:
                    description: The variables that the backfill sets for its runs.
                    type: object
                    additionalProperties:
                      type: string
                  maxParallel:
                    description: How many runs of the backfill may be in progress at once. Absent if it is 1.
                    type: integer
              optOuts:
                description: The ScheduleOptOuts whose `targetRef` is this object.
                type: array
                items:
                  description: One opt-out.
                  type: object
                  required:
                  - name
                  - state
                  - message
                  properties:
                    name:
                      description: The name of the ScheduleOptOut.
                      type: string
                    uid:
                      description: The UID of the ScheduleOptOut.
                      type: string
                    scheduleName:
                      description: The schedule that the opt-out applies to.
                      type: string
                    state:
                      description: The state of the opt-out.
                      type: string
                      enum:
                      - Pending
                      - Scheduled
                      - Active
                      - Expired
                      - Rejected
                    message:
                      description: An explanation of the state.
                      type: string
                    startTime:
                      description: When the opt-out takes effect. Set once it is accepted.
                      type: string
                      format: date-time
                    endTime:
                      description: When the opt-out ends.
                      type: string
                      format: date-time
                    wake:
                      description: True if the opt-out has `spec.wake`.
                      type: boolean
                    approvalTime:
                      description: "With `countFrom: Approval`, when the controller saw the approval."
                      type: string
                      format: date-time
              optOutUses:
                description: The opt-outs that count towards `maxAllowedTimes`, including those that have been deleted.
                type: array
                items:
                  description: One accepted opt-out.
                  type: object
                  required:
                  - uid
                  - startTime
                  properties:
                    uid:
                      description: The UID of the ScheduleOptOut.
                      type: string
                    scheduleName:
                      description: The schedule that the opt-out applied to.
                      type: string
                    startTime:
                      description: When the opt-out started.
                      type: string
                      format: date-time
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
              cursor:
                description: Internal. What the controller remembers so that no slot runs twice.
                type: object
                required:
                - scheduleHash
                - sinceTime
                properties:
                  version:
                    description: The version of this format.
                    type: integer
                  next:
                    description: The run of the next slot, stored in advance. It has the same fields as an item of `pending`.
                    type: object
                    required:
                    - name
                    - scheduledTime
                    - index
                    properties:
                      name:
                        description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                        type: string
                      scheduledTime:
                        description: The time at which the run was due. This is also called its slot.
                        type: string
                        format: date-time
                      staggerSeconds:
                        description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                        type: integer
                      index:
                        description: The number of the run, which is the value of `${run.index}`.
                        type: integer
                      manual:
                        description: True if a `run-now` request started the run.
                        type: boolean
                      backfill:
                        description: Identifies the backfill or the rerun that started the run.
                        type: string
                      attempt:
                        description: The number of the attempt. Absent for the first attempt.
                        type: integer
                      fromWave:
                        description: "Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs."
                        type: integer
                      variables:
                        description: The variables that a `run-now`, backfill or rerun set for the run.
                        type: object
                        additionalProperties:
                          type: string
                      endTime:
                        description: When the window of the run closes.
                        type: string
                        format: date-time
                      requestTime:
                        description: When the controller began to wait for the objects of the run to appear.
                        type: string
                        format: date-time
                      objects:
                        description: The objects to create. Set together with `requestTime`.
                        type: array
                        items:
                          type: string
                      dueTime:
                        description: For a retry, when the backoff ends.
                        type: string
                        format: date-time
                      delayedBy:
                        description: What made the run late. Such a run waits for its turn, and is not skipped.
                        type: string
                        enum:
                        - Outage
                        - Backfill
                  scheduleHash:
                    description: A hash of the schedule, used to detect an edit.
                    type: string
                  sinceTime:
                    description: When the schedule was created or last edited. Slots before this time are ignored.
                    type: string
                    format: date-time
                  actedTime:
                    description: Written by 0.2.0.
                    type: string
                    format: date-time
                  slotTime:
                    description: The latest slot that was queued, skipped or missed, with the current stagger delay.
                    type: string
                    format: date-time
                  startedTime:
                    description: "`lastScheduleTime` with the current stagger delay, if the delay has changed."
                    type: string
                    format: date-time
                  refusedTime:
                    description: The latest slot that `concurrencyPolicy` or a limit skipped. A later edit does not start it.
                    type: string
                    format: date-time
                  givenUpTime:
                    description: The latest slot whose window was requested, but never appeared.
                    type: string
                    format: date-time
                  echoTime:
                    description: "Written by 0.1.0: earlier slots may have run under a shorter stagger."
                    type: string
                    format: date-time
                  staggerSeconds:
                    description: The current stagger delay, in seconds.
                    type: integer
                  held:
                    description: True while suspended or paused.
                    type: boolean
                  behind:
                    description: "True while `catchUp: All` still has overdue slots to start."
                    type: boolean
                  backfill:
                    description: The previous backfill, if the latest was refused. It has the same fields as `status.backfill`.
                    type: object
                    required:
                    - phase
                    properties:
                      id:
                        description: The `id` from the backfill annotation.
                        type: string
                      phase:
                        description: The state of the backfill. `Cancelled` means that the annotation was removed.
                        type: string
                        enum:
                        - Running
                        - Completed
                        - Cancelled
                        - Refused
                      message:
                        description: Why the backfill was refused.
                        type: string
                      total:
                        description: The number of slots in the range.
                        type: integer
                      succeeded:
                        description: The number of slots that have succeeded.
                        type: integer
                      failed:
                        description: The number of slots whose last attempt did not succeed.
                        type: integer
                      failedSlots:
                        description: The first 100 slots that did not succeed.
                        type: array
                        items:
                          type: string
                          format: date-time
                      fromTime:
                        description: The start of the range.
                        type: string
                        format: date-time
                      toTime:
                        description: The end of the range.
                        type: string
                        format: date-time
                      slotTime:
                        description: Internal. The latest slot that was queued, without the stagger delay.
                        type: string
                        format: date-time
                      countedTime:
                        description: Internal. The latest slot that `total` includes, while the slots are still being counted.
                        type: string
                        format: date-time
                      hash:
                        description: Internal. A hash of the annotation value that was refused.
                        type: string
                      variables:
                        description: The variables that the backfill sets for its runs.
                        type: object
                        additionalProperties:
                          type: string
                      maxParallel:
                        description: How many runs of the backfill may be in progress at once. Absent if it is 1.
                        type: integer
                  runNow:
                    description: Identifies the latest `run-now` value that was handled.
                    type: string
                  usedRunNows:
                    description: Identifies the 50 `run-now` values before the latest. None of them runs again.
                    type: array
                    items:
                      type: string
                  usedBackfills:
                    description: Identifies the 50 backfills before the latest. None of them runs again.
                    type: array
                    items:
                      type: string
                  usedReruns:
                    description: Identifies the latest 50 rerun requests. None of them runs again.
                    type: array
                    items:
                      type: string
                  unwatchedPods:
                    description: Used if Pods are not watched. The controller then waits for their termination grace period instead.
                    type: object
                    properties:
                      workloads:
                        description: The workloads that have running Pods.
                        type: array
                        items:
                          type: string
                      graceSeconds:
                        description: The longest grace period of those Pods.
                        type: integer
                      stopTime:
                        description: When the Pods of the deleted workloads will have stopped.
                        type: string
                        format: date-time
                  failures:
                    description: The number of failures and timeouts in a row, for `pauseAfterFailures`.
                    type: integer
                  failureHash:
                    description: Identifies the spec and template that failed.
                    type: string
                  kept:
                    description: Objects that were created before `keep` was added to the template.
                    type: array
                    items:
                      type: string
                  past:
                    description: The latest finished runs that are not retained, and all runs whose objects are being deleted.
                    type: array
                    items:
                      description: A run that is over and whose objects are not kept.
                      type: object
                      required:
                      - name
                      - scheduledTime
                      - outcome
                      - finishTime
                      properties:
                        name:
                          description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                          type: string
                        scheduledTime:
                          description: The time at which the run was due. This is also called its slot.
                          type: string
                          format: date-time
                        outcome:
                          description: How the run ended.
                          type: string
                          enum:
                          - Succeeded
                          - Failed
                          - TimedOut
                          - Ended
                          - Replaced
                          - Lost
                          - Missed
                          - Skipped
                        staggerSeconds:
                          description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                          type: integer
                        index:
                          description: The number of the run, which is the value of `${run.index}`.
                          type: integer
                        startTime:
                          description: When the run started.
                          type: string
                          format: date-time
                        finishTime:
                          description: When the run ended.
                          type: string
                          format: date-time
                        endTime:
                          description: When the window of the run closes.
                          type: string
                          format: date-time
                        superseded:
                          description: True once a later run has started.
                          type: boolean
                        deleteTime:
                          description: The latest time at which the objects of the run are deleted.
                          type: string
                          format: date-time
                        requestTime:
                          description: Written by 0.2.0, for a run that never started.
                          type: string
                          format: date-time
                  lastWindow:
                    description: "Written by 0.1.0 and 0.2.0: the last window. It has the same fields as an item of `active`."
                    type: object
                    required:
                    - name
                    - scheduledTime
                    - index
                    - startTime
                    - objects
                    properties:
                      name:
                        description: The name of the run, and the value of the label `cronresource.io/run` on its objects.
                        type: string
                      scheduledTime:
                        description: The time at which the run was due. This is also called its slot.
                        type: string
                        format: date-time
                      staggerSeconds:
                        description: The stagger delay that `scheduledTime` includes, if the delay has changed since.
                        type: integer
                      index:
                        description: The number of the run, which is the value of `${run.index}`.
                        type: integer
                      manual:
                        description: True if a `run-now` request started the run.
                        type: boolean
                      backfill:
                        description: Identifies the backfill or the rerun that started the run.
                        type: string
                      attempt:
                        description: The number of the attempt. Absent for the first attempt.
                        type: integer
                      fromWave:
                        description: "Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs."
                        type: integer
                      variables:
                        description: The variables that a `run-now`, backfill or rerun set for the run.
                        type: object
                        additionalProperties:
                          type: string
                      endTime:
                        description: When the window of the run closes.
                        type: string
                        format: date-time
                      requestTime:
                        description: When the controller began to wait for the objects of the run to appear.
                        type: string
                        format: date-time
                      startTime:
                        description: When the run started, or when a held window was resumed.
                        type: string
                        format: date-time
                      timeoutTime:
                        description: When the run times out.
                        type: string
                        format: date-time
                      cutoffTime:
                        description: When `schedule.endTime`, or a day that is not in `eligibleDays`, ends the run.
                        type: string
                        format: date-time
                      releaseTime:
                        description: When `retention.afterWindow` ends, and the objects are deleted.
                        type: string
                        format: date-time
                      willExtend:
                        description: True if the next scheduled time will extend the window.
                        type: boolean
                      held:
                        description: True for a window that has no objects for now, because of a suspension or an opt-out.
                        type: boolean
                      missingTime:
                        description: When an object of the run was first found missing. After 30 s the run is `Lost`.
                        type: string
                        format: date-time
                      superseded:
                        description: True once a later run has started.
                        type: boolean
                      recovered:
                        description: True if the run was missing from the status, and was adopted from its objects. It is not retried.
                        type: boolean
                      cause:
                        description: What went wrong in a Pod. It is stored so that it outlives the Pod.
                        type: object
                        properties:
                          container:
                            description: The container that failed or could not start.
                            type: string
                          exitCode:
                            description: The exit code of that container.
                            type: integer
                          reason:
                            description: The reason that Kubernetes gave, such as `OOMKilled`, `ImagePullBackOff` or `Evicted`.
                            type: string
                      objects:
                        description: The objects of the run.
                        type: array
                        items:
                          type: string
                      awaited:
                        description: The objects that have not appeared yet.
                        type: array
                        items:
                          type: string
                      succeeded:
                        description: The objects that have succeeded.
                        type: array
                        items:
                          type: string
                      finished:
                        description: The Jobs and Pods of a window that have finished, and are never created again.
                        type: array
                        items:
                          type: string
                  rejoin:
                    description: "Written by 0.1.0 and 0.2.0: true if `lastWindow` was held."
                    type: boolean
              targetState:
                description: "`Free`: the targets have their original values. `Applying`: they are being changed. `Held`: they are overridden. `Restoring`: their original values are being restored."
                type: string
                enum:
                - Free
                - Applying
                - Held
                - Restoring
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
            default:
              observedGeneration: -1
