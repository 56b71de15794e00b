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
                description: A note for people. It changes nothing.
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
                  objectReference:
                    description: A CronResourceTemplate, over which `state` and `resources` are merged.
                    type: object
                    required:
                    - objectName
                    properties:
                      objectName:
                        description: Its name.
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      objectNamespace:
                        description: "Its namespace. Default: that of this object."
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      version:
                        description: "One of its `versions`. Default: the last that is `active`."
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9._+]*$
                      kinds:
                        description: All that it may bring. Without this, the author needs the right to create every enabled kind.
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
              ignoreFields:
                description: Fields that are set when an object is created, and never again.
                type: array
                maxItems: 100
                items:
                  description: Some fields of some objects.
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
                      description: "The name of the object. Default: all of the kind."
                      type: string
                      minLength: 1
                      maxLength: 253
                    paths:
                      description: Such as `spec.replicas` or `spec.template.spec.containers[web].image`.
                      type: array
                      minItems: 1
                      maxItems: 20
                      items:
                        type: string
                        maxLength: 512
              rollback:
                description: Returns to the last healthy revision when a rollout fails.
                type: boolean
              healthTimeout:
                description: "How long an object may be unhealthy without progress, or take to be deleted. Default: 10m."
                type: string
                maxLength: 40
                x-kubernetes-validations:
                - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                  message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
              notify:
                description: Whom to tell of trouble, of opt-outs and of a coming end.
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
                      description: "For `EndingSoon`, how long before. Default: `15m`."
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                      - rule: self.matches('^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$') && self.matches('[1-9]')
                        message: a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d
                    http:
                      description: The request. A status of 300 or more fails it.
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
                          description: "Default: `POST`."
                          type: string
                          enum:
                          - POST
                          - PUT
                          - PATCH
                        format:
                          description: "Which ready body to send. Default: `JSON`."
                          type: string
                          enum:
                          - JSON
                          - Slack
                        body:
                          description: JSON of your own. `${notification.FIELD}`, inside a string, is a field of the `JSON` format.
                          type: string
                          maxLength: 16384
              suspend:
                description: Holds everything as it is, except that a template's `destroy` still happens.
                type: boolean
          status:
            description: What was observed, and what comes next.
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
              phase:
                description: The state in one word.
                type: string
                enum:
                - Waiting
                - Deployed
                - Destroyed
                - Suspended
                - Invalid
              exists:
                description: False from a `destroy` until the next `deploy`.
                type: boolean
              lastDeployTime:
                description: The latest `deploy` slot or redeploy that counts.
                type: string
                format: date-time
              lastDestroyTime:
                description: The latest `destroy` slot that counts.
                type: string
                format: date-time
              nextScheduleTime:
                description: The next slot of any schedule.
                type: string
                format: date-time
              appliedRevision:
                description: The EnvironmentRevision that the objects follow.
                type: string
              appliedTime:
                description: When it was taken.
                type: string
                format: date-time
              pendingRevision:
                description: The revision that waits for the gate.
                type: string
              pendingChanges:
                description: What the pending revision does, object by object, as `Kind.group/name`.
                type: object
                properties:
                  added:
                    description: Those that it creates.
                    type: array
                    items:
                      type: string
                  changed:
                    description: Those that it updates, and `run-once` Jobs that it runs.
                    type: array
                    items:
                      type: string
                  removed:
                    description: Those that it deletes.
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
                    description: Its name.
                    type: string
                  takenTime:
                    description: When it was taken.
                    type: string
                    format: date-time
                  message:
                    description: What failed.
                    type: string
                  abandoned:
                    description: True once it is to be deleted, after a redeploy or a return to the healthy spec.
                    type: boolean
              wave:
                description: The wave that is being made, updated or deleted, while others wait for it.
                type: integer
              unhealthy:
                description: The objects whose health is awaited.
                type: array
                items:
                  description: One object.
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
                      description: When it became unhealthy, or last made progress.
                      type: string
                      format: date-time
                    progress:
                      description: The furthest that it has got. This rises with its updated and ready Pods.
                      type: integer
              stopping:
                description: The deleted wave whose Pods the lower waves wait for.
                type: object
                required:
                - wave
                - seconds
                properties:
                  wave:
                    description: The wave.
                    type: integer
                  seconds:
                    description: How long its Pods may take to stop.
                    type: integer
                  until:
                    description: When that time is over. Set once its objects are gone.
                    type: string
                    format: date-time
              completedJobs:
                description: The `run-once` Jobs that have succeeded at the applied revision.
                type: array
                items:
                  type: string
              waitingSince:
                description: Since when something that was asked for has not been observed.
                type: string
                format: date-time
              gate:
                description: Whether a new revision may be taken.
                type: object
                required:
                - open
                - rule
                properties:
                  open:
                    description: Whether it may be now.
                    type: boolean
                  rule:
                    description: What sets the gate.
                    type: string
                    enum:
                    - MaintenanceWindow
                    - TargetOverride
                    - Schedules
                    - None
                  setBy:
                    description: The windows, the override or the schedules, by name.
                    type: string
                  paused:
                    description: Whether those windows are paused.
                    type: boolean
                  pausedBy:
                    description: The names of the paused windows.
                    type: array
                    items:
                      type: string
                  holdUntil:
                    description: Until when the gate stays closed because a window that closed it has disappeared.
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
                    description: What is wrong with a MaintenanceWindow that applies.
                    type: string
              schedules:
                description: Each schedule, the template's first.
                type: array
                items:
                  description: One schedule.
                  type: object
                  required:
                  - name
                  - type
                  - source
                  - hash
                  - countsFrom
                  properties:
                    name:
                      description: Its name.
                      type: string
                    type:
                      description: What its slots do.
                      type: string
                      enum:
                      - deploy
                      - destroy
                      - workflows
                    source:
                      description: Who set it.
                      type: string
                      enum:
                      - Environment
                      - Template
                    hash:
                      description: Identifies its present form.
                      type: string
                    variablesHash:
                      description: "For `deploy`: identifies its variables, to recognize it after a rename."
                      type: string
                    firstName:
                      description: "For a staggered schedule that was renamed: the name that its offset is derived from."
                      type: string
                    countsFrom:
                      description: Slots before this do not count, because it had another form or did not exist.
                      type: string
                      format: date-time
                    lastScheduleTime:
                      description: Its latest slot that counts.
                      type: string
                      format: date-time
                    staggerSeconds:
                      description: "For `deploy` and `destroy`: the stagger offset of that slot."
                      type: integer
                    nextScheduleTime:
                      description: Its next slot.
                      type: string
                      format: date-time
                    putOff:
                      description: Its latest slot, if an opt-out put that off.
                      type: object
                      required:
                      - scheduledTime
                      - until
                      properties:
                        scheduledTime:
                          description: The slot.
                          type: string
                          format: date-time
                        until:
                          description: When it takes effect.
                          type: string
                          format: date-time
                    message:
                      description: "For `workflows`: what last happened."
                      type: string
                    failure:
                      description: "For `workflows`: what last went wrong, until a run succeeds."
                      type: string
                    run:
                      description: The latest run of a `workflows` schedule.
                      type: object
                      required:
                      - scheduledTime
                      - tasks
                      properties:
                        scheduledTime:
                          description: Its slot.
                          type: string
                          format: date-time
                        outcome:
                          description: How it ended; absent while it runs.
                          type: string
                          enum:
                          - Succeeded
                          - Failed
                          - Lost
                          - Missed
                          - Ended
                        waitingSince:
                          description: Since when the Job of the current task has been awaited.
                          type: string
                          format: date-time
                        tasks:
                          description: Its tasks, in order.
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
                                description: Its name.
                                type: string
                              job:
                                description: The name of its Job.
                                type: string
                              state:
                                description: Where it stands.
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
                      description: "For `workflows`: the controller's bookkeeping, as in the status of a CronResource."
                      type: object
                      properties:
                        runCount:
                          description: How many runs have started. A retry is not another run.
                          type: integer
                        lastScheduleTime:
                          description: The slot of the latest scheduled run that started.
                          type: string
                          format: date-time
                        pending:
                          description: Runs that are due and have not appeared.
                          type: array
                          items:
                            description: A run that waits for its turn, or none of whose objects has appeared.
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
                                description: Its slot.
                                type: string
                                format: date-time
                              staggerSeconds:
                                description: The stagger offset of its slot, if another is in force now.
                                type: integer
                              index:
                                description: Its `${run.index}`.
                                type: integer
                              manual:
                                description: True if `run-now` asked for it.
                                type: boolean
                              backfill:
                                description: Identifies the backfill that asked for it.
                                type: string
                              attempt:
                                description: Its `${run.attempt}`, from the second on.
                                type: integer
                              variables:
                                description: What its `run-now` or backfill gave it.
                                type: object
                                additionalProperties:
                                  type: string
                              endTime:
                                description: When its window closes.
                                type: string
                                format: date-time
                              requestTime:
                                description: Since when objects that have not appeared have been asked for.
                                type: string
                                format: date-time
                              objects:
                                description: "Once it has a `requestTime`: the objects that it is to have."
                                type: array
                                items:
                                  type: string
                              dueTime:
                                description: "For a retry: when its backoff is over."
                                type: string
                                format: date-time
                              delayedBy:
                                description: Why it waits, instead of being skipped or overtaken.
                                type: string
                                enum:
                                - Outage
                                - Backfill
                        active:
                          description: Runs under way, oldest first.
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
                                description: Its slot.
                                type: string
                                format: date-time
                              staggerSeconds:
                                description: The stagger offset of its slot, if another is in force now.
                                type: integer
                              index:
                                description: Its `${run.index}`.
                                type: integer
                              manual:
                                description: True if `run-now` asked for it.
                                type: boolean
                              backfill:
                                description: Identifies the backfill that asked for it.
                                type: string
                              attempt:
                                description: Its `${run.attempt}`, from the second on.
                                type: integer
                              variables:
                                description: What its `run-now` or backfill gave it.
                                type: object
                                additionalProperties:
                                  type: string
                              endTime:
                                description: When its window closes.
                                type: string
                                format: date-time
                              requestTime:
                                description: Since when objects that have not appeared have been asked for.
                                type: string
                                format: date-time
                              startTime:
                                description: When it started, or when a held window was resumed.
                                type: string
                                format: date-time
                              timeoutTime:
                                description: When it times out.
                                type: string
                                format: date-time
                              cutoffTime:
                                description: When the schedule's `endTime` or an ineligible day ends it.
                                type: string
                                format: date-time
                              releaseTime:
                                description: When `retention.afterWindow` is over.
                                type: string
                                format: date-time
                              willExtend:
                                description: True if the next slot is to lengthen its window.
                                type: boolean
                              held:
                                description: True for a window that has no objects for now, because of a suspension or an opt-out.
                                type: boolean
                              missingTime:
                                description: Since when an object of it has been missing. After 30 s the run is `Lost`.
                                type: string
                                format: date-time
                              superseded:
                                description: True once a later run has started.
                                type: boolean
                              recovered:
                                description: True if it was adopted from its objects, without a record. It is not retried.
                                type: boolean
                              objects:
                                description: Its objects.
                                type: array
                                items:
                                  type: string
                              awaited:
                                description: Those that are still to appear.
                                type: array
                                items:
                                  type: string
                              succeeded:
                                description: Those that have succeeded.
                                type: array
                                items:
                                  type: string
                              finished:
                                description: The Jobs and Pods of a window that have finished, and are never created again.
                                type: array
                                items:
                                  type: string
                        retained:
                          description: Runs whose objects are kept, newest first.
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
                                description: Its slot.
                                type: string
                                format: date-time
                              outcome:
                                description: How it ended.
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
                                description: The stagger offset of its slot, if another is in force now.
                                type: integer
                              index:
                                description: Its `${run.index}`.
                                type: integer
                              startTime:
                                description: When it started.
                                type: string
                                format: date-time
                              finishTime:
                                description: When it ended.
                                type: string
                                format: date-time
                              endTime:
                                description: When its window closes.
                                type: string
                                format: date-time
                              superseded:
                                description: True once a later run has started.
                                type: boolean
                              deleteTime:
                                description: When its objects go, at the latest.
                                type: string
                                format: date-time
                        cursor:
                          description: The controller's bookkeeping, which keeps a slot from running twice.
                          type: object
                          required:
                          - scheduleHash
                          - sinceTime
                          properties:
                            version:
                              description: The version of this format.
                              type: integer
                            next:
                              description: The run of the next slot. Fields as `pending`.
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
                                  description: Its slot.
                                  type: string
                                  format: date-time
                                staggerSeconds:
                                  description: The stagger offset of its slot, if another is in force now.
                                  type: integer
                                index:
                                  description: Its `${run.index}`.
                                  type: integer
                                manual:
                                  description: True if `run-now` asked for it.
                                  type: boolean
                                backfill:
                                  description: Identifies the backfill that asked for it.
                                  type: string
                                attempt:
                                  description: Its `${run.attempt}`, from the second on.
                                  type: integer
                                variables:
                                  description: What its `run-now` or backfill gave it.
                                  type: object
                                  additionalProperties:
                                    type: string
                                endTime:
                                  description: When its window closes.
                                  type: string
                                  format: date-time
                                requestTime:
                                  description: Since when objects that have not appeared have been asked for.
                                  type: string
                                  format: date-time
                                objects:
                                  description: "Once it has a `requestTime`: the objects that it is to have."
                                  type: array
                                  items:
                                    type: string
                                dueTime:
                                  description: "For a retry: when its backoff is over."
                                  type: string
                                  format: date-time
                                delayedBy:
                                  description: Why it waits, instead of being skipped or overtaken.
                                  type: string
                                  enum:
                                  - Outage
                                  - Backfill
                            scheduleHash:
                              description: Identifies the schedule, to notice an edit.
                              type: string
                            sinceTime:
                              description: The creation, or when the last edit was seen. Earlier slots do not count.
                              type: string
                              format: date-time
                            actedTime:
                              description: Written by 0.2.0.
                              type: string
                              format: date-time
                            slotTime:
                              description: The latest slot that has been dealt with, under the stagger in force.
                              type: string
                              format: date-time
                            startedTime:
                              description: "`lastScheduleTime` under the stagger in force, where that differs."
                              type: string
                              format: date-time
                            refusedTime:
                              description: The latest slot that no edit lets start.
                              type: string
                              format: date-time
                            echoTime:
                              description: "Written by 0.1.0: earlier slots may have run under a shorter stagger."
                              type: string
                              format: date-time
                            staggerSeconds:
                              description: The stagger offset in force.
                              type: integer
                            held:
                              description: True while suspended or paused.
                              type: boolean
                            behind:
                              description: "True while `catchUp: All` has slots left."
                              type: boolean
                            backfill:
                              description: The backfill before one that was refused. Fields as `backfill`.
                              type: object
                              required:
                              - phase
                              properties:
                                id:
                                  description: Its `id`.
                                  type: string
                                phase:
                                  description: "How far it is. `Cancelled`: the annotation was removed."
                                  type: string
                                  enum:
                                  - Running
                                  - Completed
                                  - Cancelled
                                  - Refused
                                message:
                                  description: Why it was refused.
                                  type: string
                                total:
                                  description: How many slots it has.
                                  type: integer
                                succeeded:
                                  description: How many have succeeded.
                                  type: integer
                                failed:
                                  description: How many had another outcome, at their last attempt.
                                  type: integer
                                failedSlots:
                                  description: The first twenty of those.
                                  type: array
                                  items:
                                    type: string
                                    format: date-time
                                fromTime:
                                  description: The start of its range.
                                  type: string
                                  format: date-time
                                toTime:
                                  description: The end of its range.
                                  type: string
                                  format: date-time
                                slotTime:
                                  description: The latest slot that has had its turn, before the stagger.
                                  type: string
                                  format: date-time
                                countedTime:
                                  description: "While its slots are counted: the latest that has been."
                                  type: string
                                  format: date-time
                                hash:
                                  description: Identifies the value that was refused.
                                  type: string
                                variables:
                                  description: The variables of its runs.
                                  type: object
                                  additionalProperties:
                                    type: string
                                maxParallel:
                                  description: How many of its runs may be unfinished at once, if more than one.
                                  type: integer
                            runNow:
                              description: Identifies the last `run-now` value that was dealt with.
                              type: string
                            usedRunNows:
                              description: Identify the 50 `run-now` values before that. None of them runs again.
                              type: array
                              items:
                                type: string
                            usedBackfills:
                              description: Identify the 50 backfills before the latest. None of them runs again.
                              type: array
                              items:
                                type: string
                            unwatchedPods:
                              description: "Where Pods are not watched: what is needed to wait out their grace period."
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
                              description: Failures and timeouts in a row, under `pauseAfterFailures`.
                              type: integer
                            failureHash:
                              description: Identifies the spec and template that failed.
                              type: string
                            kept:
                              description: Objects that were made before the template gained `keep`.
                              type: array
                              items:
                                type: string
                            past:
                              description: The latest runs that are over and not retained, and any whose objects are going.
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
                                    description: Its slot.
                                    type: string
                                    format: date-time
                                  outcome:
                                    description: How it ended.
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
                                    description: The stagger offset of its slot, if another is in force now.
                                    type: integer
                                  index:
                                    description: Its `${run.index}`.
                                    type: integer
                                  startTime:
                                    description: When it started.
                                    type: string
                                    format: date-time
                                  finishTime:
                                    description: When it ended.
                                    type: string
                                    format: date-time
                                  endTime:
                                    description: When its window closes.
                                    type: string
                                    format: date-time
                                  superseded:
                                    description: True once a later run has started.
                                    type: boolean
                                  deleteTime:
                                    description: When its objects go, at the latest.
                                    type: string
                                    format: date-time
                                  requestTime:
                                    description: Written by 0.2.0, for a run that never started.
                                    type: string
                                    format: date-time
                            lastWindow:
                              description: "Written by 0.1.0 and 0.2.0: the last window. Fields as `active`."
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
                                  description: Its slot.
                                  type: string
                                  format: date-time
                                staggerSeconds:
                                  description: The stagger offset of its slot, if another is in force now.
                                  type: integer
                                index:
                                  description: Its `${run.index}`.
                                  type: integer
                                manual:
                                  description: True if `run-now` asked for it.
                                  type: boolean
                                backfill:
                                  description: Identifies the backfill that asked for it.
                                  type: string
                                attempt:
                                  description: Its `${run.attempt}`, from the second on.
                                  type: integer
                                variables:
                                  description: What its `run-now` or backfill gave it.
                                  type: object
                                  additionalProperties:
                                    type: string
                                endTime:
                                  description: When its window closes.
                                  type: string
                                  format: date-time
                                requestTime:
                                  description: Since when objects that have not appeared have been asked for.
                                  type: string
                                  format: date-time
                                startTime:
                                  description: When it started, or when a held window was resumed.
                                  type: string
                                  format: date-time
                                timeoutTime:
                                  description: When it times out.
                                  type: string
                                  format: date-time
                                cutoffTime:
                                  description: When the schedule's `endTime` or an ineligible day ends it.
                                  type: string
                                  format: date-time
                                releaseTime:
                                  description: When `retention.afterWindow` is over.
                                  type: string
                                  format: date-time
                                willExtend:
                                  description: True if the next slot is to lengthen its window.
                                  type: boolean
                                held:
                                  description: True for a window that has no objects for now, because of a suspension or an opt-out.
                                  type: boolean
                                missingTime:
                                  description: Since when an object of it has been missing. After 30 s the run is `Lost`.
                                  type: string
                                  format: date-time
                                superseded:
                                  description: True once a later run has started.
                                  type: boolean
                                recovered:
                                  description: True if it was adopted from its objects, without a record. It is not retried.
                                  type: boolean
                                objects:
                                  description: Its objects.
                                  type: array
                                  items:
                                    type: string
                                awaited:
                                  description: Those that are still to appear.
                                  type: array
                                  items:
                                    type: string
                                succeeded:
                                  description: Those that have succeeded.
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
                description: The latest value of the annotation `cronresource.io/redeploy`.
                type: object
                required:
                - hash
                - time
                - message
                properties:
                  hash:
                    description: Identifies the value.
                    type: string
                  time:
                    description: When it was first seen.
                    type: string
                    format: date-time
                  pending:
                    description: True until its revision is held.
                    type: boolean
                  message:
                    description: What it did.
                    type: string
              bypass:
                description: The latest value of the annotation `cronresource.io/bypass-gate`.
                type: object
                required:
                - hash
                - reason
                - time
                - state
                properties:
                  hash:
                    description: Identifies the value.
                    type: string
                  reason:
                    description: The value.
                    type: string
                  time:
                    description: When it was first seen.
                    type: string
                    format: date-time
                  revision:
                    description: The one revision that it lets through.
                    type: string
                  state:
                    description: "`Lapsed` if it let nothing through."
                    type: string
                    enum:
                    - Pending
                    - Used
                    - Lapsed
              usedRedeploys:
                description: Identifies the last 50 values of `redeploy`, none of which acts again.
                type: array
                items:
                  type: string
              usedBypasses:
                description: Identifies the last 50 values of `bypass-gate`, none of which acts again.
                type: array
                items:
                  type: string
              takenFromTemplate:
                description: What stays in force while the template is a draft.
                type: object
                required:
                - generation
                - rules
                properties:
                  generation:
                    description: The generation of the environment that took it.
                    type: integer
                  rules:
                    description: The template's `schedules` and `targetOverrides`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
              templateVersion:
                description: The version in use, if the shared template has versions.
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
                description: The ScheduleOptOuts that name this object.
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
                      description: Its name.
                      type: string
                    uid:
                      description: Its UID.
                      type: string
                    scheduleName:
                      description: The schedule that it names.
                      type: string
                    state:
                      description: Where it stands.
                      type: string
                      enum:
                      - Pending
                      - Scheduled
                      - Active
                      - Expired
                      - Rejected
                    message:
                      description: Why.
                      type: string
                    startTime:
                      description: When it counts from, once accepted.
                      type: string
                      format: date-time
                    endTime:
                      description: When it ends.
                      type: string
                      format: date-time
                    approvalTime:
                      description: "Under `countFrom: Approval`, when the approval was seen."
                      type: string
                      format: date-time
              optOutUses:
                description: The opt-outs that count towards `maxAllowedTimes`, deleted ones too.
                type: array
                items:
                  description: One accepted opt-out.
                  type: object
                  required:
                  - uid
                  - startTime
                  properties:
                    uid:
                      description: Its UID.
                      type: string
                    scheduleName:
                      description: The schedule that it named.
                      type: string
                    startTime:
                      description: Its start.
                      type: string
                      format: date-time
              calendars:
                description: The last valid dates of each calendar, which apply while it is missing or wrong.
                type: array
                items:
                  description: One HolidayCalendar.
                  type: object
                  required:
                  - name
                  - dates
                  properties:
                    name:
                      description: Its name.
                      type: string
                    dates:
                      description: Its entries. Of more than 100, the yearly ones and the next to come.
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
                      description: The name of its Job.
                      type: string
                    occasion:
                      description: What it is sent on.
                      type: string
                      enum:
                      - Failed
                      - Missed
                      - Recovered
                      - OptOutRequested
                      - EndingSoon
                    namespace:
                      description: For a notification that a policy sends for one of its copies, the copy's namespace.
                      type: string
                    subject:
                      description: The run, schedule, revision or opt-out concerned.
                      type: string
                    message:
                      description: What it says.
                      type: string
                    time:
                      description: When that was seen.
                      type: string
                      format: date-time
                    endTime:
                      description: For `EndingSoon`, the end.
                      type: string
                      format: date-time
                    receiver:
                      description: Identifies the item of `notify`.
                      type: string
                    state:
                      description: Where it stands. `Forwarded` means that the policy sends it.
                      type: string
                      enum:
                      - Pending
                      - Requested
                      - Sending
                      - Sent
                      - Failed
                      - Forwarded
                    waitingSince:
                      description: Since when its Job has been awaited.
                      type: string
                      format: date-time
                    failure:
                      description: Why it failed.
                      type: string
              unrecovered:
                description: Under `notify`, identifies the trouble that `Recovered` is still to follow.
                type: string
              notifiedReasons:
                description: Under `notify`, the reasons of `Ready` that were sent since the last recovery.
                type: array
                items:
                  type: string
              heldEvents:
                description: Events that wait for the next sync, so as not to delay this one's creates.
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
                      description: Its name.
                      type: string
                    reason:
                      description: Its reason.
                      type: string
                    message:
                      description: Its message.
                      type: string
                    warning:
                      description: True for the type `Warning`.
                      type: boolean
                    time:
                      description: When it happened.
                      type: string
                      format: date-time
            default:
              observedGeneration: -1
