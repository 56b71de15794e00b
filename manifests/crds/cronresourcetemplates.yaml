# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cronresourcetemplates.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: CronResourceTemplate
    listKind: CronResourceTemplateList
    plural: cronresourcetemplates
    singular: cronresourcetemplate
    shortNames:
    - crtpl
    categories:
    - scheduled
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Description
      type: string
      jsonPath: .spec.description
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Objects and schedules that several CronResources or ScheduledEnvironments share.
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
            description: The objects, variables and schedules that this template shares.
            type: object
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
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
              allowedNamespaces:
                description: The other namespaces that may refer to this template, or `"*"` for all.
                type: array
                maxItems: 1000
                items:
                  type: string
                  maxLength: 63
              kinds:
                description: The only kinds that this template may create. If unset, the author of the template needs permission to create every enabled kind.
                type: array
                maxItems: 64
                items:
                  description: A kind, as `Deployment` or `Deployment.apps/v1`.
                  type: string
                  maxLength: 320
                  pattern: ^[A-Z][A-Za-z0-9]*([.]([a-z0-9][-a-z0-9.]*/)?v[0-9][a-z0-9]*)?$
              versions:
                description: Named versions, oldest first.
                type: array
                minItems: 1
                maxItems: 20
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
                items:
                  description: One version of the template. Its fields replace those of the template, except that variables are merged by name.
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: The name of the version, which `objectReference.version` refers to.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z0-9][-A-Za-z0-9._+]*$
                    description:
                      description: A free-text note. The controller ignores it.
                      type: string
                      maxLength: 4096
                    versionState:
                      description: "A `draft` version is used only by objects that name it in `objectReference.version`. A `disabled` version can be used only by objects that already use it. Default: `active`."
                      type: string
                      enum:
                      - active
                      - draft
                      - disabled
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
              versionState:
                description: "While this is `draft`, edits to `schedules` and `targetOverrides` do not reach an environment until that environment is edited or redeployed. Default: `active`."
                type: string
                enum:
                - active
                - draft
