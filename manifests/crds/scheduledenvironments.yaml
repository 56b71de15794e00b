# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scheduledenvironments.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: ScheduledEnvironment
    listKind: ScheduledEnvironmentList
    plural: scheduledenvironments
    singular: scheduledenvironment
    shortNames:
    - senv
    categories:
    - scheduled
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Healthy
      type: string
      jsonPath: .status.conditions[?(@.type=="Healthy")].status
    - name: Outcome
      type: string
      jsonPath: .status.conditions[?(@.type=="LastRunSucceeded")].reason
    - name: Next
      type: string
      jsonPath: .status.nextScheduleTime
    - name: Gate
      type: string
      jsonPath: .status.gate.rule
      priority: 1
    - name: Opens
      type: string
      jsonPath: .status.gate.nextOpenTime
      priority: 1
    - name: Revision
      type: string
      jsonPath: .status.appliedRevision
      priority: 1
    - name: Pending
      type: string
      jsonPath: .status.pendingRevision
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Keeps objects deployed, rolls changes out in windows, and destroys and restores them on schedules.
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
            description: What to keep deployed, and when it may change.
            type: object
            x-kubernetes-validations:
            - rule: has(self.template) || (has(self.schedules) && self.schedules.all(s, s.type == 'workflows'))
              message: template is required, unless all schedules are workflows
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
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
              schedules:
                description: When a ScheduledEnvironment is deployed, is destroyed and runs workflows. The schedules of a template apply to every environment that uses the template.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                items:
                  description: One schedule.
                  type: object
                  required:
                  - name
                  - type
                  - schedule
                  x-kubernetes-validations:
                  - rule: has(self.workflows) == (self.type == 'workflows')
                    message: workflows is required with type workflows, and with no other type
                  properties:
                    name:
                      description: The name of the schedule. It must be unique among the schedules of the environment and its template.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    description:
                      description: A free-text note. The controller ignores it.
                      type: string
                      maxLength: 4096
                    type:
                      description: What happens at each scheduled time. `deploy` creates the objects and lets pending changes roll out, `destroy` deletes the objects, and `workflows` runs tasks.
                      type: string
                      enum:
                      - deploy
                      - destroy
                      - workflows
                    schedule:
                      description: The times at which the action is due.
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
                          description: The schedule is not due at or after this time. Use RFC 3339. A time without an offset is in `timeZone`.
                          type: string
                          maxLength: 64
                        scheduleWindow:
                          description: For `deploy`, how long after each scheduled time changes may roll out. For `workflows`, how late a run may start.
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
                    enforced:
                      description: Only for a `destroy` schedule of a CronResourceTemplate. If true, an environment's own `deploy` schedules cannot undo the destroy. Only the template's `deploy` schedules or an accepted ScheduleOptOut can.
                      type: boolean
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
                    workflows:
                      description: The tasks that a `workflows` schedule runs at each scheduled time.
                      type: object
                      required:
                      - tasks
                      properties:
                        tasks:
                          description: The tasks run as Jobs, one after the other. If a task fails, the remaining tasks are skipped.
                          type: array
                          minItems: 1
                          maxItems: 20
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - name
                          items:
                            description: One task.
                            type: object
                            required:
                            - name
                            x-kubernetes-validations:
                            - rule: has(self.job) != has(self.http)
                              message: set either job or http
                            properties:
                              name:
                                description: The name of the task. It must be unique in the workflow.
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              job:
                                description: The `spec` of a Job. `backoffLimit` defaults to 0, and `restartPolicy` to `Never`.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              http:
                                description: One HTTP request, sent by curl in a Job. A response status of 300 or more fails the task.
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
                                    description: "The HTTP method. Default: `POST` if `body` is set, and otherwise `GET`."
                                    type: string
                                    enum:
                                    - GET
                                    - HEAD
                                    - POST
                                    - PUT
                                    - PATCH
                                    - DELETE
                                    - OPTIONS
                                  body:
                                    description: The body of the request, up to 64 KiB.
                                    type: string
                                    maxLength: 65536
                        runWhenDestroyed:
                          description: "If true, the workflow also runs while the environment is destroyed. Default: false."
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
              targetOverrides:
                description: Rules for when changes may roll out. The first rule that selects a ScheduledEnvironment decides this in place of its `deploy` schedules. The rules of a template are tried first.
                type: array
                maxItems: 32
                items:
                  description: Sets when changes may roll out to the environments that have certain labels.
                  type: object
                  required:
                  - selector
                  - schedule
                  properties:
                    description:
                      description: A free-text note. The controller ignores it.
                      type: string
                      maxLength: 4096
                    selector:
                      description: Selects ScheduledEnvironments by label. `{}` selects all.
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
                    schedule:
                      description: The times at which changes may roll out.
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
                          description: The schedule is not due at or after this time. Use RFC 3339. A time without an offset is in `timeZone`.
                          type: string
                          maxLength: 64
                        scheduleWindow:
                          description: How long after each scheduled time changes may roll out.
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
              ignoreFields:
                description: Fields that are set when an object is created and are never updated afterwards, so that another controller can manage them.
                type: array
                maxItems: 100
                items:
                  description: The fields to ignore in the objects of one kind.
                  type: object
                  required:
                  - kind
                  - paths
                  properties:
                    kind:
                      description: The kind of the objects, such as `Deployment`.
                      type: string
                      minLength: 1
                      maxLength: 63
                    name:
                      description: "The name of the object. Default: every object of the kind."
                      type: string
                      minLength: 1
                      maxLength: 253
                    paths:
                      description: The paths of the fields, such as `spec.replicas` or `spec.template.spec.containers[web].image`.
                      type: array
                      minItems: 1
                      maxItems: 20
                      items:
                        type: string
                        maxLength: 512
              rollback:
                description: If true, the environment returns to the last healthy revision when a rollout fails.
                type: boolean
              healthTimeout:
                description: "How long an object may stay unhealthy without progress, or take to be deleted, before `Ready` becomes False. Default: `10m`."
                type: string
                maxLength: 40
                x-kubernetes-validations:
                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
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
              suspend:
                description: If true, the controller leaves all objects as they are. The `destroy` schedules of a CronResourceTemplate still apply.
                type: boolean
          status:
            description: The current state of the environment, and what happens next.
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
                description: The state of the environment, in one word.
                type: string
                enum:
                - Waiting
                - Deployed
                - Destroyed
                - Suspended
                - Invalid
              exists:
                description: False from the time that the environment is destroyed until it is deployed again.
                type: boolean
              lastDeployTime:
                description: The time of the latest scheduled deploy or accepted redeploy.
                type: string
                format: date-time
              lastDestroyTime:
                description: The time of the latest scheduled destroy.
                type: string
                format: date-time
              nextScheduleTime:
                description: The next time at which any schedule is due.
                type: string
                format: date-time
              appliedRevision:
                description: The EnvironmentRevision that the objects follow.
                type: string
              appliedTime:
                description: When the rollout of `appliedRevision` was allowed.
                type: string
                format: date-time
              pendingRevision:
                description: The revision of the current spec, if it has not started to roll out, for example because the gate is closed.
                type: string
              pendingChanges:
                description: The objects that `pendingRevision` will change, each as `Kind.group/name`.
                type: object
                properties:
                  added:
                    description: The objects that will be created.
                    type: array
                    items:
                      type: string
                  changed:
                    description: The objects that will be updated, and the `run-once` Jobs that will run.
                    type: array
                    items:
                      type: string
                  removed:
                    description: The objects that will be deleted.
                    type: array
                    items:
                      type: string
              healthyRevision:
                description: The latest revision at which all objects were healthy, with their Pods running.
                type: string
              failedRevision:
                description: The revision that was rolled back.
                type: object
                required:
                - name
                - takenTime
                - message
                properties:
                  name:
                    description: The name of the EnvironmentRevision.
                    type: string
                  takenTime:
                    description: When the rollout of the revision was allowed.
                    type: string
                    format: date-time
                  message:
                    description: A description of the failure.
                    type: string
                  abandoned:
                    description: True if the failed revision is being deleted, for example after a redeploy or after the spec was reverted.
                    type: boolean
              wave:
                description: The wave that is being created, updated or deleted while other waves wait.
                type: integer
              unhealthy:
                description: The objects that the controller is waiting for to become healthy.
                type: array
                items:
                  description: An object that is not healthy yet.
                  type: object
                  required:
                  - object
                  - since
                  - progress
                  properties:
                    object:
                      description: The object, as `Kind.group/name`.
                      type: string
                    since:
                      description: When the object became unhealthy or last made progress. `healthTimeout` counts from this time.
                      type: string
                      format: date-time
                    progress:
                      description: Internal. The highest progress score that the object has reached. The score rises with its updated and ready Pods.
                      type: integer
              stopping:
                description: Present while the deletion of lower waves waits for the Pods of a deleted wave to stop.
                type: object
                required:
                - wave
                - seconds
                properties:
                  wave:
                    description: The number of the deleted wave.
                    type: integer
                  seconds:
                    description: How long the Pods of the wave may take to stop, in seconds.
                    type: integer
                  until:
                    description: When the wait ends. It is set once the objects of the wave are gone.
                    type: string
                    format: date-time
              completedJobs:
                description: The `run-once` Jobs that have succeeded at the applied revision.
                type: array
                items:
                  type: string
              waitingSince:
                description: When the controller began to wait for a create, update or delete that it requested and has not seen yet.
                type: string
                format: date-time
              gate:
                description: The state of the gate, which decides when changes to the spec may roll out.
                type: object
                required:
                - open
                - rule
                properties:
                  open:
                    description: True if changes may roll out now.
                    type: boolean
                  rule:
                    description: The kind of rule that controls the gate. With `None`, the gate is always open.
                    type: string
                    enum:
                    - MaintenanceWindow
                    - TargetOverride
                    - Schedules
                    - Bypass
                    - None
                  setBy:
                    description: The names of the MaintenanceWindows, the `targetOverrides` item or the schedules that control the gate. During a bypass, the user who asked for it.
                    type: string
                  paused:
                    description: True if a paused MaintenanceWindow keeps the gate closed.
                    type: boolean
                  pausedBy:
                    description: The names of the paused MaintenanceWindows.
                    type: array
                    items:
                      type: string
                  frozen:
                    description: True if a MaintenanceWindow's freeze keeps the gate closed.
                    type: boolean
                  heldBy:
                    description: The names of the MaintenanceWindows that freeze the gate, or that overrule a window of lower priority.
                    type: array
                    items:
                      type: string
                  holdUntil:
                    description: Set when a MaintenanceWindow that kept the gate closed was deleted. The gate stays closed until this time, in case the window is only being renamed.
                    type: string
                    format: date-time
                  closeTime:
                    description: When the open gate closes.
                    type: string
                    format: date-time
                  nextOpenTime:
                    description: When the closed gate opens.
                    type: string
                    format: date-time
                  problem:
                    description: The error in a MaintenanceWindow that selects this environment.
                    type: string
              schedules:
                description: The state of each schedule. The schedules of the template come first.
                type: array
                items:
                  description: The state of one schedule.
                  type: object
                  required:
                  - name
                  - type
                  - source
                  - hash
                  - countsFrom
                  properties:
                    name:
                      description: The name of the schedule.
                      type: string
                    type:
                      description: The action of the schedule.
                      type: string
                      enum:
                      - deploy
                      - destroy
                      - workflows
                    source:
                      description: Whether the environment or its CronResourceTemplate defines the schedule.
                      type: string
                      enum:
                      - Environment
                      - Template
                    hash:
                      description: Internal. A hash of the times of the schedule, used to detect an edit.
                      type: string
                    variablesHash:
                      description: Internal. A hash of the variables of a `deploy` schedule, used to recognize the schedule after a rename.
                      type: string
                    firstName:
                      description: The original name of a staggered schedule that was renamed. The stagger delay is still computed from this name.
                      type: string
                    countsFrom:
                      description: When the schedule was added or last edited. Scheduled times before this are ignored.
                      type: string
                      format: date-time
                    lastScheduleTime:
                      description: The latest scheduled time that was acted on.
                      type: string
                      format: date-time
                    staggerSeconds:
                      description: For `deploy` and `destroy`, the stagger delay that `lastScheduleTime` includes, in seconds.
                      type: integer
                    nextScheduleTime:
                      description: The next scheduled time.
                      type: string
                      format: date-time
                    putOff:
                      description: Present if a ScheduleOptOut postponed the latest scheduled time.
                      type: object
                      required:
                      - scheduledTime
                      - until
                      properties:
                        scheduledTime:
                          description: The scheduled time that was postponed.
                          type: string
                          format: date-time
                        until:
                          description: When the postponed action takes effect.
                          type: string
                          format: date-time
                    message:
                      description: For `workflows`, a description of the latest event.
                      type: string
                    failure:
                      description: For `workflows`, a description of the latest failure. It is cleared when a run succeeds.
                      type: string
                    run:
                      description: The latest run of a `workflows` schedule.
                      type: object
                      required:
                      - scheduledTime
                      - tasks
                      properties:
                        scheduledTime:
                          description: The scheduled time of the run.
                          type: string
                          format: date-time
                        outcome:
                          description: How the run ended. Absent while it is in progress.
                          type: string
                          enum:
                          - Succeeded
                          - Failed
                          - Lost
                          - Missed
                          - Ended
                        waitingSince:
                          description: When the controller began to wait for the Job of the current task to appear.
                          type: string
                          format: date-time
                        tasks:
                          description: The tasks of the run, in order.
                          type: array
                          items:
                            description: One task.
                            type: object
                            required:
                            - name
                            - job
                            - state
                            properties:
                              name:
                                description: The name of the task.
                                type: string
                              job:
                                description: The name of the Job that runs the task.
                                type: string
                              state:
                                description: The state of the task.
                                type: string
                                enum:
                                - Pending
                                - Requested
                                - Running
                                - Succeeded
                                - Failed
                                - Lost
                                - Skipped
                    runs:
                      description: Internal. For `workflows`, the record of the runs, as in the status of a CronResource.
                      type: object
                      properties:
                        runCount:
                          description: How many runs have started. A retry is not another run.
                          type: integer
                        lastScheduleTime:
                          description: The scheduled time of the latest run that the schedule itself started.
                          type: string
                          format: date-time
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
              redeploy:
                description: The result of the latest value of the annotation `cronresource.io/redeploy`.
                type: object
                required:
                - hash
                - time
                - message
                properties:
                  hash:
                    description: A hash of the value of the annotation.
                    type: string
                  time:
                    description: When the controller first saw the value.
                    type: string
                    format: date-time
                  pending:
                    description: True until the revision of the current spec starts to roll out.
                    type: boolean
                  message:
                    description: What the redeploy did, or why it was refused.
                    type: string
              bypass:
                description: The result of the latest value of the annotation `cronresource.io/bypass-gate`.
                type: object
                required:
                - hash
                - reason
                - time
                - state
                properties:
                  hash:
                    description: A hash of the value of the annotation.
                    type: string
                  reason:
                    description: The value of the annotation.
                    type: string
                  time:
                    description: When the controller first saw the value.
                    type: string
                    format: date-time
                  revision:
                    description: The one revision that may roll out while the gate is closed.
                    type: string
                  state:
                    description: "`Pending` until the revision starts to roll out, then `Used`. `Lapsed` if an hour passed, or the spec changed again, before that."
                    type: string
                    enum:
                    - Pending
                    - Used
                    - Lapsed
              usedRedeploys:
                description: Hashes of the last 50 values of the annotation `cronresource.io/redeploy`. Setting one of them again has no effect.
                type: array
                items:
                  type: string
              usedBypasses:
                description: Hashes of the last 50 values of the annotation `cronresource.io/bypass-gate`. Setting one of them again has no effect.
                type: array
                items:
                  type: string
              takenFromTemplate:
                description: Internal. A copy of the schedules of the template, which the environment keeps using while the template is a `draft`.
                type: object
                required:
                - generation
                - rules
                properties:
                  generation:
                    description: The `metadata.generation` of the environment when the copy was made.
                    type: integer
                  rules:
                    description: The template's `schedules` and `targetOverrides`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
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
            default:
              observedGeneration: -1
