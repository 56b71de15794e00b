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
    subresources:
      status: {}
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
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Opens
      type: string
      jsonPath: .status.nextOpenTime
    - name: Closes
      type: string
      jsonPath: .status.closeTime
      priority: 1
    - name: Held
      type: integer
      jsonPath: .status.targets.held
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Sets when changes may roll out. At other times it pauses the objects that it selects, such as Flux's HelmReleases, and holds back changes to ScheduledEnvironments.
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
            description: When changes may roll out, and to which objects.
            type: object
            x-kubernetes-validations:
            - rule: has(self.schedule) || has(self.freeze)
              message: set schedule, freeze or both
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
              schedule:
                description: The times at which changes may roll out.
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
              priority:
                description: "Among the windows that select an object, only the schedules with the highest priority count. Default: 0."
                type: integer
                minimum: -1000000
                maximum: 1000000
              freeze:
                description: Whole days on which no changes roll out, whatever any schedule or priority says.
                type: object
                x-kubernetes-validations:
                - rule: has(self.dates) || has(self.calendars)
                  message: set dates, calendars or both
                properties:
                  dates:
                    description: "The frozen days: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                    type: array
                    maxItems: 1000
                    items:
                      type: string
                      maxLength: 32
                  calendars:
                    description: The names of HolidayCalendars, whose dates are frozen too.
                    type: array
                    maxItems: 8
                    items:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  timeZone:
                    description: "The time zone in which the days begin and end. Default: `schedule.timeZone`, or else UTC."
                    type: string
                    maxLength: 64
              paused:
                description: If true, no changes roll out to the selected objects, even while another MaintenanceWindow is open.
                type: boolean
              namespaces:
                description: "Selects only objects in these namespaces. Default: all namespaces."
                type: array
                minItems: 1
                maxItems: 1000
                items:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              namespaceSelector:
                description: Selects only objects in namespaces that have these labels.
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
              selector:
                description: Selects only objects that have these labels.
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
              targetRefs:
                description: "The objects to pause while changes may not roll out. If this is set, the window applies to ScheduledEnvironments only if an entry names that kind. Default: all ScheduledEnvironments."
                type: array
                minItems: 1
                maxItems: 64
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
                      description: The API version of the objects, such as `helm.toolkit.fluxcd.io/v2`. Only the group is compared.
                      type: string
                      minLength: 1
                      maxLength: 253
                    kind:
                      description: The kind of the objects. Except for `ScheduledEnvironment`, it must be enabled as a target kind in the install.
                      type: string
                      minLength: 1
                      maxLength: 253
                    name:
                      description: The name of the object.
                      type: string
                      minLength: 1
                      maxLength: 253
                    names:
                      description: The names of several objects.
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
                    patch:
                      description: A JSON merge patch that pauses an object. It is not needed for a Deployment, Flux's HelmRelease and Kustomization, Argo CD's Application, or Fleet's Cluster, GitRepo and Bundle.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
          status:
            description: The state of this window by itself. Other windows may overrule it.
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
                description: Whether the window lets changes roll out now, and if not, why.
                type: string
                enum:
                - Open
                - Closed
                - Frozen
                - Paused
                - Invalid
              closeTime:
                description: When the open window closes.
                type: string
                format: date-time
              nextOpenTime:
                description: When the closed window opens.
                type: string
                format: date-time
              targets:
                description: The state of the objects in `targetRefs`. ScheduledEnvironments are not counted.
                type: object
                required:
                - observedGeneration
                - phase
                - selected
                - held
                - pausedByOthers
                - bypassed
                properties:
                  observedGeneration:
                    description: The generation of the spec that these numbers describe.
                    type: integer
                  phase:
                    description: The phase of the window that these numbers describe.
                    type: string
                    enum:
                    - Open
                    - Closed
                    - Frozen
                    - Paused
                    - Invalid
                  selected:
                    description: How many objects the window selects.
                    type: integer
                  held:
                    description: How many selected objects this window or another has paused, because their gate is closed.
                    type: integer
                  pausedByOthers:
                    description: How many selected objects someone else has paused. The window does not resume them.
                    type: integer
                  bypassed:
                    description: How many selected objects have a bypass.
                    type: integer
                  problems:
                    description: The first 20 problems.
                    type: array
                    items:
                      description: An object or a kind that could not be paused or resumed.
                      type: object
                      required:
                      - target
                      - reason
                      - message
                      properties:
                        target:
                          description: The object, as `Kind.group/namespace/name`, or the kind.
                          type: string
                        reason:
                          description: The cause of the problem, as one CamelCase word.
                          type: string
                        message:
                          description: A description of the problem.
                          type: string
                  closedExcept:
                    description: Internal. While this window is closed, the selectors of the open windows that have the same or a higher priority. The admission policies read them.
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
            default:
              observedGeneration: -1
