# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: maintenancewindows.cronresource.io
spec:
  group: cronresource.io
  scope: Cluster
  names:
    kind: MaintenanceWindow
    listKind: MaintenanceWindowList
    plural: maintenancewindows
    singular: maintenancewindow
    shortNames:
    - mwin
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Cron
      type: string
      jsonPath: .spec.schedule.cron
    - name: Window
      type: string
      jsonPath: .spec.schedule.scheduleWindow
    - name: Zone
      type: string
      jsonPath: .spec.schedule.timeZone
    - name: Paused
      type: string
      jsonPath: .spec.paused
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Sets when changes roll out to the ScheduledEnvironments that it selects, in place of their own gate.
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
            description: When changes may roll out, and to which environments.
            type: object
            required:
            - schedule
            properties:
              description:
                description: A note for people. It changes nothing.
                type: string
                maxLength: 4096
              schedule:
                description: When the gate opens.
                type: object
                required:
                - scheduleWindow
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
              paused:
                description: Closes the gate of every environment that it selects, whatever other windows say.
                type: boolean
              namespaces:
                description: "Only environments in these namespaces. Default: all."
                type: array
                minItems: 1
                maxItems: 1000
                items:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              selector:
                description: "Only environments with these labels. Default: all."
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
