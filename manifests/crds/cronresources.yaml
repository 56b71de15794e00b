# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cronresources.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: CronResource
    listKind: CronResourceList
    plural: cronresources
    singular: cronresource
    shortNames:
    - cronres
    - cres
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
        description: Creates objects on a schedule, and deletes them when they are done or their time is up.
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
            description: What to create, and when.
            type: object
            required:
            - schedule
            - template
            x-kubernetes-validations:
            - rule: "!has(self.concurrencyPolicy) || self.concurrencyPolicy != 'Extend' || has(self.schedule.duration) || has(self.schedule.until)"
              message: concurrencyPolicy Extend needs schedule.duration or schedule.until
            - rule: "!has(self.concurrencyPolicy) || self.concurrencyPolicy != 'Queue' || !(has(self.schedule.duration) || has(self.schedule.until))"
              message: concurrencyPolicy Queue is for runs without schedule.duration or schedule.until
            - rule: "!has(self.schedule.catchUp) || self.schedule.catchUp != 'All' || has(self.schedule.scheduleWindow)"
              message: schedule.catchUp All needs schedule.scheduleWindow
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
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
              template:
                description: The objects to create.
                type: object
                x-kubernetes-validations:
                - rule: has(self.state) || has(self.resources) || has(self.objectReference)
                  message: set state, resources or objectReference
                properties:
                  state:
                    description: The manifest of one Kubernetes object to create.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  resources:
                    description: The manifests of several Kubernetes objects to create.
                    type: array
                    maxItems: 500
                    items:
                      description: An object.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  objectReference:
                    description: Takes the objects from a CronResourceTemplate. `state` and `resources` are merged over those objects.
                    type: object
                    required:
                    - objectName
                    properties:
                      objectName:
                        description: The name of the CronResourceTemplate.
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      objectNamespace:
                        description: "The namespace of the CronResourceTemplate. Default: the namespace of this object."
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      version:
                        description: "The name of one of the `versions` of the template. Default: the last version that is `active`."
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9._+]*$
                      kinds:
                        description: The only kinds that the template may create for this object. If unset, the author of this object needs permission to create every enabled kind.
                        type: array
                        maxItems: 64
                        items:
                          description: A kind, as `Deployment` or `Deployment.apps/v1`.
                          type: string
                          maxLength: 320
                          pattern: ^[A-Z][A-Za-z0-9]*([.]([a-z0-9][-a-z0-9.]*/)?v[0-9][a-z0-9]*)?$
              variables:
                description: Values for `${vars.NAME}` placeholders.
                type: array
                maxItems: 200
                items:
                  description: One variable.
                  type: object
                  required:
                  - name
                  - value
                  properties:
                    name:
                      description: The name of the variable.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                    value:
                      description: "The value of the variable. Always write it as a string, even with `valueType: json`."
                      type: string
                    valueType:
                      description: "With `json`, the value is parsed as JSON, and a string that consists only of the placeholder is replaced by the parsed value. Default: `text`."
                      type: string
                      enum:
                      - text
                      - json
              concurrencyPolicy:
                description: "What happens when a run is due and an earlier run is unfinished. `Forbid` skips the new run, `Replace` ends the earlier run, `Allow` runs both, `Extend` lengthens the open window, and `Queue` makes the new run wait. Default: `Forbid`."
                type: string
                enum:
                - Forbid
                - Replace
                - Allow
                - Extend
                - Queue
              maxQueued:
                description: "With `concurrencyPolicy: Queue`, how many runs may wait. When one more is due, the oldest is `Skipped`. Default: 1."
                type: integer
                minimum: 1
                maximum: 100
              retry:
                description: Repeats a run that did not succeed. Each attempt has the same scheduled time and a new run name.
                type: object
                required:
                - limit
                properties:
                  limit:
                    description: The maximum number of attempts after the first.
                    type: integer
                    minimum: 0
                    maximum: 100
                  backoff:
                    description: "The delay before the second attempt. It doubles for each later attempt. Default: `10s`."
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  maxBackoff:
                    description: "The longest delay between two attempts. Default: `10m`."
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  from:
                    description: "Where a new attempt starts. `Start` runs every wave again. `FailedWave` leaves out the Jobs of the waves that succeeded. Default: `Start`."
                    type: string
                    enum:
                    - Start
                    - FailedWave
                  outcomes:
                    description: "The outcomes that are retried. Default: `Failed` and `TimedOut`."
                    type: array
                    minItems: 1
                    maxItems: 3
                    items:
                      type: string
                      enum:
                      - Failed
                      - TimedOut
                      - Lost
              completionCriteria:
                description: When a run has succeeded or failed.
                type: object
                properties:
                  selector:
                    description: The run succeeds when all of its objects of kind `kind` match this selector.
                    type: object
                    required:
                    - selectorTerms
                    properties:
                      selectorTerms:
                        description: An object matches the selector if it matches at least one of these terms.
                        type: array
                        minItems: 1
                        maxItems: 64
                        items:
                          description: A set of requirements. An object matches if it meets all of them.
                          type: object
                          properties:
                            matchLabels:
                              description: Labels that must have these values.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchAnnotations:
                              description: Annotations that must have these values.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchFields:
                              description: "Fields that must have these values, by path, such as `status.phase: Succeeded`."
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchLabelExpressions:
                              description: Requirements on labels.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one label or annotation.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The key of the label or annotation.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the label or annotation is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchAnnotationExpressions:
                              description: Requirements on annotations.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one label or annotation.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The key of the label or annotation.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the label or annotation is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchFieldExpressions:
                              description: Requirements on fields.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one field.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the field is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    - Gt
                                    - Lt
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchSlice:
                              description: List fields, by path, that must have exactly these items, in any order.
                              type: object
                              additionalProperties:
                                type: array
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                            matchSliceExpressions:
                              description: Requirements on lists.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one list.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: "`Equals`: the list has exactly the items of `values`, in any order. `In`: the list contains all of `values`. The other two are their opposites."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - In
                                    - NotIn
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchReference:
                              description: Fields of the object to compare with fields of the CronResource. A plain path means that the two fields must be equal.
                              type: array
                              maxItems: 64
                              items:
                                description: Compares a field of the created object with a field of the CronResource.
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - key
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  refKey:
                                    description: "The path of the field in the CronResource. Default: the same as `key`."
                                    type: string
                                  operator:
                                    description: "How the fields are compared. `EqualsWatchUID`, `EqualsWatchName` and `EqualsWatchNamespace` compare with the UID, name or namespace of the CronResource. Default: `Equals`."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - EqualsWatchUID
                                    - EqualsWatchName
                                    - EqualsWatchNamespace
                            matchReferenceExpressions:
                              description: Fields of the object to compare with fields of the CronResource.
                              type: array
                              maxItems: 64
                              items:
                                description: Compares a field of the created object with a field of the CronResource.
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  refKey:
                                    description: "The path of the field in the CronResource. Default: the same as `key`."
                                    type: string
                                  operator:
                                    description: "How the fields are compared. `EqualsWatchUID`, `EqualsWatchName` and `EqualsWatchNamespace` compare with the UID, name or namespace of the CronResource. Default: `Equals`."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - EqualsWatchUID
                                    - EqualsWatchName
                                    - EqualsWatchNamespace
                            matchConditions:
                              description: Entries that `status.conditions` must have.
                              type: array
                              maxItems: 64
                              items:
                                description: One condition.
                                type: object
                                required:
                                - type
                                properties:
                                  type:
                                    description: The type of the condition, such as `Ready`.
                                    type: string
                                    minLength: 1
                                  status:
                                    description: 'The status that the condition must have. Default: `"True"`.'
                                    x-kubernetes-preserve-unknown-fields: true
                                  reason:
                                    description: "The reason that the condition must have. Default: any."
                                    type: string
                  failureSelector:
                    description: The run fails when any of its objects of kind `kind` matches this selector. It has the same fields as `selector`.
                    type: object
                    required:
                    - selectorTerms
                    properties:
                      selectorTerms:
                        description: An object matches the selector if it matches at least one of these terms.
                        type: array
                        minItems: 1
                        maxItems: 64
                        items:
                          description: A set of requirements. An object matches if it meets all of them.
                          type: object
                          properties:
                            matchLabels:
                              description: Labels that must have these values.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchAnnotations:
                              description: Annotations that must have these values.
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchFields:
                              description: "Fields that must have these values, by path, such as `status.phase: Succeeded`."
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            matchLabelExpressions:
                              description: Requirements on labels.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one label or annotation.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The key of the label or annotation.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the label or annotation is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchAnnotationExpressions:
                              description: Requirements on annotations.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one label or annotation.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The key of the label or annotation.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the label or annotation is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchFieldExpressions:
                              description: Requirements on fields.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one field.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: How the value of the field is compared with `values`.
                                    type: string
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    - Gt
                                    - Lt
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchSlice:
                              description: List fields, by path, that must have exactly these items, in any order.
                              type: object
                              additionalProperties:
                                type: array
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                            matchSliceExpressions:
                              description: Requirements on lists.
                              type: array
                              maxItems: 64
                              items:
                                description: A requirement on one list.
                                type: object
                                required:
                                - key
                                - operator
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  operator:
                                    description: "`Equals`: the list has exactly the items of `values`, in any order. `In`: the list contains all of `values`. The other two are their opposites."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - In
                                    - NotIn
                                  values:
                                    description: The values to compare with. They are compared as text.
                                    type: array
                                    maxItems: 256
                                    items:
                                      x-kubernetes-preserve-unknown-fields: true
                            matchReference:
                              description: Fields of the object to compare with fields of the CronResource. A plain path means that the two fields must be equal.
                              type: array
                              maxItems: 64
                              items:
                                description: Compares a field of the created object with a field of the CronResource.
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - key
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  refKey:
                                    description: "The path of the field in the CronResource. Default: the same as `key`."
                                    type: string
                                  operator:
                                    description: "How the fields are compared. `EqualsWatchUID`, `EqualsWatchName` and `EqualsWatchNamespace` compare with the UID, name or namespace of the CronResource. Default: `Equals`."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - EqualsWatchUID
                                    - EqualsWatchName
                                    - EqualsWatchNamespace
                            matchReferenceExpressions:
                              description: Fields of the object to compare with fields of the CronResource.
                              type: array
                              maxItems: 64
                              items:
                                description: Compares a field of the created object with a field of the CronResource.
                                type: object
                                required:
                                - key
                                properties:
                                  key:
                                    description: The path of a field, such as `status.phase`. Write a number for a list index, and `\.` for a dot inside a key.
                                    type: string
                                    minLength: 1
                                  refKey:
                                    description: "The path of the field in the CronResource. Default: the same as `key`."
                                    type: string
                                  operator:
                                    description: "How the fields are compared. `EqualsWatchUID`, `EqualsWatchName` and `EqualsWatchNamespace` compare with the UID, name or namespace of the CronResource. Default: `Equals`."
                                    type: string
                                    enum:
                                    - Equals
                                    - NotEquals
                                    - EqualsWatchUID
                                    - EqualsWatchName
                                    - EqualsWatchNamespace
                            matchConditions:
                              description: Entries that `status.conditions` must have.
                              type: array
                              maxItems: 64
                              items:
                                description: One condition.
                                type: object
                                required:
                                - type
                                properties:
                                  type:
                                    description: The type of the condition, such as `Ready`.
                                    type: string
                                    minLength: 1
                                  status:
                                    description: 'The status that the condition must have. Default: `"True"`.'
                                    x-kubernetes-preserve-unknown-fields: true
                                  reason:
                                    description: "The reason that the condition must have. Default: any."
                                    type: string
                  timeout:
                    description: How long a run may take. After that it ends as `TimedOut`, and its objects are deleted.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  kind:
                    description: The kind of the objects that the selectors apply to. Required with a selector if the template has several kinds.
                    type: string
              retention:
                description: How long the objects of finished runs are kept.
                type: object
                properties:
                  successfulRuns:
                    description: "How many successful runs keep their objects after a later run has started. Default: 0."
                    type: integer
                    minimum: 0
                    maximum: 100
                  failedRuns:
                    description: "How many failed runs keep their objects after a later run has started. Default: the latest failed run, for up to 7 days, unless a later run needs its names or its quota."
                    type: integer
                    minimum: 0
                    maximum: 100
                  ttl:
                    description: Deletes the objects of a run this long after it finished, even if the other retention fields would keep them.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                  afterWindow:
                    description: How long the objects of a window are kept after the window closes.
                    type: string
                    maxLength: 40
                    x-kubernetes-validations:
                    - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                      message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              pauseAfterFailures:
                description: Stops starting runs after this many failures or timeouts in a row. Edit the spec to resume.
                type: integer
                minimum: 1
              paused:
                description: If true, scheduled runs are skipped and nothing is deleted. Runs in progress, `run-now` requests and backfills continue.
                type: boolean
              suspend:
                description: If true, no runs start, and the objects of all runs are deleted.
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
          status:
            description: What ran, what did not and why, and what comes next.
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
              needsRerun:
                description: The slots that failed or were missed, and have not succeeded since. The latest 100, newest first.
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
              templateVersion:
                description: The version of the CronResourceTemplate that is in use, if that template has versions.
                type: object
                required:
                - template
                - version
                properties:
                  template:
                    description: The template, as `namespace/name`.
                    type: string
                  version:
                    description: The name of the version.
                    type: string
            default:
              observedGeneration: -1
