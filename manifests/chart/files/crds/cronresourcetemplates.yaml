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
            description: Objects and defaults to share.
            type: object
            properties:
              description:
                description: A note for people. It changes nothing.
                type: string
                maxLength: 4096
              state:
                description: One object.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              resources:
                description: Several objects.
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
                      description: Its name.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                    value:
                      description: Its value, always written as text.
                      type: string
                    valueType:
                      description: "With `json`, a placeholder that is a whole string becomes the parsed value. Default: `text`."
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
                description: All that it may create. Without this, its author needs the right to create every enabled kind.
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
                  description: One version. What it sets replaces the template's own; variables go by name.
                  type: object
                  required:
                  - name
                  properties:
                    name:
                      description: Its name, for `objectReference.version`.
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z0-9][-A-Za-z0-9._+]*$
                    description:
                      description: A note for people. It changes nothing.
                      type: string
                      maxLength: 4096
                    versionState:
                      description: "A `draft` is used only where it is pinned. `disabled` takes no new users. Default: `active`."
                      type: string
                      enum:
                      - active
                      - draft
                      - disabled
                    state:
                      description: One object.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    resources:
                      description: Several objects.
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
                            description: Its name.
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                          value:
                            description: Its value, always written as text.
                            type: string
                          valueType:
                            description: "With `json`, a placeholder that is a whole string becomes the parsed value. Default: `text`."
                            type: string
                            enum:
                            - text
                            - json
                    schedules:
                      description: When a ScheduledEnvironment is deployed, is destroyed and runs workflows. A template's bind all that use it.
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
                            description: Its name, unique among the environment's and its template's.
                            type: string
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          description:
                            description: A note for people. It changes nothing.
                            type: string
                            maxLength: 4096
                          type:
                            description: What its slots do.
                            type: string
                            enum:
                            - deploy
                            - destroy
                            - workflows
                          schedule:
                            description: When its slots are due.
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
                                description: "Default: `Cron` with `cron` or `crons`, `Repeat` with `repeatInterval`, else `Hourly`. A scaling with only a `startTime` and an end is `Once`."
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
                                description: Five fields, as in a CronJob, or a descriptor such as `@daily`.
                                type: string
                                maxLength: 512
                              crons:
                                description: Several expressions; a slot of any is a slot.
                                type: array
                                minItems: 1
                                maxItems: 100
                                items:
                                  type: string
                                  maxLength: 512
                              repeatInterval:
                                description: "The time between slots, at least `1s`. Default: `1h`."
                                type: string
                                maxLength: 40
                                x-kubernetes-validations:
                                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                              every:
                                description: "With `Daily` or `Weekly`: the days or weeks from one slot to the next. Default: 1."
                                type: integer
                                minimum: 1
                                maximum: 1000
                              timeZone:
                                description: "A tz database name, such as `Europe/Berlin`. Default: UTC."
                                type: string
                                maxLength: 64
                              staggered:
                                description: Delays by an offset that is fixed for each object, to spread load.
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
                              startTime:
                                description: No slot comes before this, and intervals count from it. RFC 3339; without an offset it is read in `timeZone`.
                                type: string
                                maxLength: 64
                              endTime:
                                description: No slot comes at or after this. RFC 3339; without an offset it is read in `timeZone`.
                                type: string
                                maxLength: 64
                              scheduleWindow:
                                description: For `deploy`, how long a slot opens the gate. For `workflows`, how late a run may start.
                                type: string
                                maxLength: 40
                                x-kubernetes-validations:
                                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                              eligibleDays:
                                description: "The only weekdays with slots: `Mon`, `Monday` or `Everyday`."
                                type: array
                                minItems: 1
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 16
                              excludeDates:
                                description: "Days without slots: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 32
                              excludeCalendars:
                                description: HolidayCalendars whose dates are excluded too.
                                type: array
                                maxItems: 8
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          enforced:
                            description: "For a template's `destroy`: only the template's own `deploy` or an accepted opt-out undoes it."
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
                                  description: Its name.
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                                value:
                                  description: Its value, always written as text.
                                  type: string
                                valueType:
                                  description: "With `json`, a placeholder that is a whole string becomes the parsed value. Default: `text`."
                                  type: string
                                  enum:
                                  - text
                                  - json
                          workflows:
                            description: What a slot of a `workflows` schedule runs.
                            type: object
                            required:
                            - tasks
                            properties:
                              tasks:
                                description: Run one after the other, as Jobs, until one fails.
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
                                      description: Its name, unique in the workflow.
                                      type: string
                                      maxLength: 63
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    job:
                                      description: The `spec` of a Job. `backoffLimit` defaults to 0, and `restartPolicy` to `Never`.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    http:
                                      description: One HTTP request, sent by curl in a Job. A status of 300 or more fails the task.
                                      type: object
                                      x-kubernetes-validations:
                                      - rule: has(self.endpoint) != has(self.endpointFrom)
                                        message: set either endpoint or endpointFrom
                                      properties:
                                        endpoint:
                                          description: An `http://` or `https://` URL.
                                          type: string
                                          maxLength: 8192
                                        endpointFrom:
                                          description: In place of `endpoint`, where the URL is kept. It needs curl 8.3 or later.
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
                                                  description: The Secret.
                                                  type: string
                                                  maxLength: 253
                                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                                key:
                                                  description: The key.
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
                                                description: Its name.
                                                type: string
                                                maxLength: 256
                                                pattern: ^[-A-Za-z0-9!#$%&'*+.^_`|~]+$
                                              value:
                                                description: Its value, on one line.
                                                type: string
                                                maxLength: 8192
                                              valueFrom:
                                                description: Where its value is kept.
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
                                                        description: The Secret.
                                                        type: string
                                                        maxLength: 253
                                                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                                      key:
                                                        description: The key.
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
                                          description: "Default: `POST` with a body, else `GET`."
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
                                          description: Sent as it is, up to 64 KiB.
                                          type: string
                                          maxLength: 65536
                              runWhenDestroyed:
                                description: "Also runs while the environment is destroyed. Default: false."
                                type: boolean
                          optOutOptions:
                            description: Whether, and how far, a ScheduleOptOut may set this schedule aside.
                            type: object
                            properties:
                              allowOptOut:
                                description: "Allows opt-outs. Default: false."
                                type: boolean
                              maxAllowedDuration:
                                description: "The longest opt-out. Default: no limit."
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
                                description: Only opt-outs that start within this of each other count towards the limit.
                                type: string
                                maxLength: 40
                                x-kubernetes-validations:
                                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                              approval:
                                description: Who must agree.
                                type: object
                                properties:
                                  required:
                                    description: "An opt-out counts only once its `status.approval.approved` is true. Default: with `allowSelf: false`."
                                    type: boolean
                                  requireNames:
                                    description: "An opt-out must name its requester, and an approval its approver. Default: false."
                                    type: boolean
                                  allowSelf:
                                    description: "With false, nobody approves their own, and names are required. Default: true."
                                    type: boolean
                    targetOverrides:
                      description: The first that selects a ScheduledEnvironment sets its gate, in place of its `deploy` schedules. A template's come first.
                      type: array
                      maxItems: 32
                      items:
                        description: A gate for the environments with certain labels.
                        type: object
                        required:
                        - selector
                        - schedule
                        properties:
                          description:
                            description: A note for people. It changes nothing.
                            type: string
                            maxLength: 4096
                          selector:
                            description: Which environments, by their labels. `{}` is all.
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
                          schedule:
                            description: When the gate opens.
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
                                description: "Default: `Cron` with `cron` or `crons`, `Repeat` with `repeatInterval`, else `Hourly`. A scaling with only a `startTime` and an end is `Once`."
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
                                description: Five fields, as in a CronJob, or a descriptor such as `@daily`.
                                type: string
                                maxLength: 512
                              crons:
                                description: Several expressions; a slot of any is a slot.
                                type: array
                                minItems: 1
                                maxItems: 100
                                items:
                                  type: string
                                  maxLength: 512
                              repeatInterval:
                                description: "The time between slots, at least `1s`. Default: `1h`."
                                type: string
                                maxLength: 40
                                x-kubernetes-validations:
                                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                              every:
                                description: "With `Daily` or `Weekly`: the days or weeks from one slot to the next. Default: 1."
                                type: integer
                                minimum: 1
                                maximum: 1000
                              timeZone:
                                description: "A tz database name, such as `Europe/Berlin`. Default: UTC."
                                type: string
                                maxLength: 64
                              staggered:
                                description: Delays by an offset that is fixed for each object, to spread load.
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
                              startTime:
                                description: No slot comes before this, and intervals count from it. RFC 3339; without an offset it is read in `timeZone`.
                                type: string
                                maxLength: 64
                              endTime:
                                description: No slot comes at or after this. RFC 3339; without an offset it is read in `timeZone`.
                                type: string
                                maxLength: 64
                              scheduleWindow:
                                description: How long each slot opens the gate.
                                type: string
                                maxLength: 40
                                x-kubernetes-validations:
                                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                              eligibleDays:
                                description: "The only weekdays with slots: `Mon`, `Monday` or `Everyday`."
                                type: array
                                minItems: 1
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 16
                              excludeDates:
                                description: "Days without slots: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                                type: array
                                maxItems: 1000
                                items:
                                  type: string
                                  maxLength: 32
                              excludeCalendars:
                                description: HolidayCalendars whose dates are excluded too.
                                type: array
                                maxItems: 8
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
              schedules:
                description: When a ScheduledEnvironment is deployed, is destroyed and runs workflows. A template's bind all that use it.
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
                      description: Its name, unique among the environment's and its template's.
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    description:
                      description: A note for people. It changes nothing.
                      type: string
                      maxLength: 4096
                    type:
                      description: What its slots do.
                      type: string
                      enum:
                      - deploy
                      - destroy
                      - workflows
                    schedule:
                      description: When its slots are due.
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
                          description: "Default: `Cron` with `cron` or `crons`, `Repeat` with `repeatInterval`, else `Hourly`. A scaling with only a `startTime` and an end is `Once`."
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
                          description: Five fields, as in a CronJob, or a descriptor such as `@daily`.
                          type: string
                          maxLength: 512
                        crons:
                          description: Several expressions; a slot of any is a slot.
                          type: array
                          minItems: 1
                          maxItems: 100
                          items:
                            type: string
                            maxLength: 512
                        repeatInterval:
                          description: "The time between slots, at least `1s`. Default: `1h`."
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        every:
                          description: "With `Daily` or `Weekly`: the days or weeks from one slot to the next. Default: 1."
                          type: integer
                          minimum: 1
                          maximum: 1000
                        timeZone:
                          description: "A tz database name, such as `Europe/Berlin`. Default: UTC."
                          type: string
                          maxLength: 64
                        staggered:
                          description: Delays by an offset that is fixed for each object, to spread load.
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
                        startTime:
                          description: No slot comes before this, and intervals count from it. RFC 3339; without an offset it is read in `timeZone`.
                          type: string
                          maxLength: 64
                        endTime:
                          description: No slot comes at or after this. RFC 3339; without an offset it is read in `timeZone`.
                          type: string
                          maxLength: 64
                        scheduleWindow:
                          description: For `deploy`, how long a slot opens the gate. For `workflows`, how late a run may start.
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        eligibleDays:
                          description: "The only weekdays with slots: `Mon`, `Monday` or `Everyday`."
                          type: array
                          minItems: 1
                          maxItems: 16
                          items:
                            type: string
                            maxLength: 16
                        excludeDates:
                          description: "Days without slots: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                          type: array
                          maxItems: 1000
                          items:
                            type: string
                            maxLength: 32
                        excludeCalendars:
                          description: HolidayCalendars whose dates are excluded too.
                          type: array
                          maxItems: 8
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    enforced:
                      description: "For a template's `destroy`: only the template's own `deploy` or an accepted opt-out undoes it."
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
                            description: Its name.
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z_][-A-Za-z0-9_]*$
                          value:
                            description: Its value, always written as text.
                            type: string
                          valueType:
                            description: "With `json`, a placeholder that is a whole string becomes the parsed value. Default: `text`."
                            type: string
                            enum:
                            - text
                            - json
                    workflows:
                      description: What a slot of a `workflows` schedule runs.
                      type: object
                      required:
                      - tasks
                      properties:
                        tasks:
                          description: Run one after the other, as Jobs, until one fails.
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
                                description: Its name, unique in the workflow.
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              job:
                                description: The `spec` of a Job. `backoffLimit` defaults to 0, and `restartPolicy` to `Never`.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              http:
                                description: One HTTP request, sent by curl in a Job. A status of 300 or more fails the task.
                                type: object
                                x-kubernetes-validations:
                                - rule: has(self.endpoint) != has(self.endpointFrom)
                                  message: set either endpoint or endpointFrom
                                properties:
                                  endpoint:
                                    description: An `http://` or `https://` URL.
                                    type: string
                                    maxLength: 8192
                                  endpointFrom:
                                    description: In place of `endpoint`, where the URL is kept. It needs curl 8.3 or later.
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
                                            description: The Secret.
                                            type: string
                                            maxLength: 253
                                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                          key:
                                            description: The key.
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
                                          description: Its name.
                                          type: string
                                          maxLength: 256
                                          pattern: ^[-A-Za-z0-9!#$%&'*+.^_`|~]+$
                                        value:
                                          description: Its value, on one line.
                                          type: string
                                          maxLength: 8192
                                        valueFrom:
                                          description: Where its value is kept.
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
                                                  description: The Secret.
                                                  type: string
                                                  maxLength: 253
                                                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                                key:
                                                  description: The key.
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
                                    description: "Default: `POST` with a body, else `GET`."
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
                                    description: Sent as it is, up to 64 KiB.
                                    type: string
                                    maxLength: 65536
                        runWhenDestroyed:
                          description: "Also runs while the environment is destroyed. Default: false."
                          type: boolean
                    optOutOptions:
                      description: Whether, and how far, a ScheduleOptOut may set this schedule aside.
                      type: object
                      properties:
                        allowOptOut:
                          description: "Allows opt-outs. Default: false."
                          type: boolean
                        maxAllowedDuration:
                          description: "The longest opt-out. Default: no limit."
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
                          description: Only opt-outs that start within this of each other count towards the limit.
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        approval:
                          description: Who must agree.
                          type: object
                          properties:
                            required:
                              description: "An opt-out counts only once its `status.approval.approved` is true. Default: with `allowSelf: false`."
                              type: boolean
                            requireNames:
                              description: "An opt-out must name its requester, and an approval its approver. Default: false."
                              type: boolean
                            allowSelf:
                              description: "With false, nobody approves their own, and names are required. Default: true."
                              type: boolean
              targetOverrides:
                description: The first that selects a ScheduledEnvironment sets its gate, in place of its `deploy` schedules. A template's come first.
                type: array
                maxItems: 32
                items:
                  description: A gate for the environments with certain labels.
                  type: object
                  required:
                  - selector
                  - schedule
                  properties:
                    description:
                      description: A note for people. It changes nothing.
                      type: string
                      maxLength: 4096
                    selector:
                      description: Which environments, by their labels. `{}` is all.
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
                    schedule:
                      description: When the gate opens.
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
                          description: "Default: `Cron` with `cron` or `crons`, `Repeat` with `repeatInterval`, else `Hourly`. A scaling with only a `startTime` and an end is `Once`."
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
                          description: Five fields, as in a CronJob, or a descriptor such as `@daily`.
                          type: string
                          maxLength: 512
                        crons:
                          description: Several expressions; a slot of any is a slot.
                          type: array
                          minItems: 1
                          maxItems: 100
                          items:
                            type: string
                            maxLength: 512
                        repeatInterval:
                          description: "The time between slots, at least `1s`. Default: `1h`."
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        every:
                          description: "With `Daily` or `Weekly`: the days or weeks from one slot to the next. Default: 1."
                          type: integer
                          minimum: 1
                          maximum: 1000
                        timeZone:
                          description: "A tz database name, such as `Europe/Berlin`. Default: UTC."
                          type: string
                          maxLength: 64
                        staggered:
                          description: Delays by an offset that is fixed for each object, to spread load.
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
                        startTime:
                          description: No slot comes before this, and intervals count from it. RFC 3339; without an offset it is read in `timeZone`.
                          type: string
                          maxLength: 64
                        endTime:
                          description: No slot comes at or after this. RFC 3339; without an offset it is read in `timeZone`.
                          type: string
                          maxLength: 64
                        scheduleWindow:
                          description: How long each slot opens the gate.
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                            message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                        eligibleDays:
                          description: "The only weekdays with slots: `Mon`, `Monday` or `Everyday`."
                          type: array
                          minItems: 1
                          maxItems: 16
                          items:
                            type: string
                            maxLength: 16
                        excludeDates:
                          description: "Days without slots: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                          type: array
                          maxItems: 1000
                          items:
                            type: string
                            maxLength: 32
                        excludeCalendars:
                          description: HolidayCalendars whose dates are excluded too.
                          type: array
                          maxItems: 8
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
              versionState:
                description: "While `draft`, environments keep the schedules and gates that they last took. Default: `active`."
                type: string
                enum:
                - active
                - draft
