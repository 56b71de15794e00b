# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scheduleoptouts.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: ScheduleOptOut
    listKind: ScheduleOptOutList
    plural: scheduleoptouts
    singular: scheduleoptout
    shortNames:
    - optout
    categories:
    - scheduled
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Kind
      type: string
      jsonPath: .spec.targetRef.kind
    - name: Target
      type: string
      jsonPath: .spec.targetRef.name
    - name: Schedule
      type: string
      jsonPath: .spec.scheduleName
    - name: Duration
      type: string
      jsonPath: .spec.duration
    - name: State
      type: string
      jsonPath: .status.state
    - name: Message
      type: string
      jsonPath: .status.message
    - name: Slots
      type: integer
      jsonPath: .spec.slots
      priority: 1
    - name: Requester
      type: string
      jsonPath: .spec.requester
      priority: 1
    - name: Approved
      type: boolean
      jsonPath: .status.approval.approved
      priority: 1
    - name: Approver
      type: string
      jsonPath: .status.approval.approver
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Skips or postpones the schedule of a CronResource, ScheduledScaling or ScheduledEnvironment for a limited time.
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
            description: Which schedule to skip or postpone, and for how long. It cannot be edited.
            type: object
            required:
            - targetRef
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: an opt-out cannot be edited; delete it and create another
            - rule: has(self.duration) != has(self.slots)
              message: set either duration or slots
            - rule: has(self.scheduleName) == (self.targetRef.kind == 'ScheduledEnvironment')
              message: scheduleName is required for a ScheduledEnvironment, and for no other kind
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
              targetRef:
                description: The object that has the schedule. It must be in the same namespace.
                type: object
                required:
                - kind
                - name
                properties:
                  kind:
                    description: The kind of the object.
                    type: string
                    enum:
                    - CronResource
                    - ScheduledEnvironment
                    - ScheduledScaling
                  name:
                    description: The name of the object.
                    type: string
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
              scheduleName:
                description: The name of the schedule. Required for a ScheduledEnvironment, and not allowed for other kinds.
                type: string
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              startTime:
                description: "When the opt-out starts, in RFC 3339. A time without an offset is in the time zone of the schedule. Default: when the opt-out is created."
                type: string
                maxLength: 64
              duration:
                description: How long the opt-out lasts, from `startTime`. Set either this or `slots`. A bare number is minutes.
                x-kubernetes-int-or-string: true
                maxLength: 40
                minimum: 1
                pattern: ^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$|^ *[0-9]+ *$
              slots:
                description: How many scheduled times to skip. A window that is already open counts as the first. Set either this or `duration`.
                type: integer
                minimum: 1
                maximum: 100
              countFrom:
                description: "With `Approval`, `duration` or `slots` counts from the time of approval, if that is later than `startTime`. Default: `Start`."
                type: string
                enum:
                - Start
                - Approval
              wake:
                description: "For a `destroy` schedule, together with `duration`. If true, an environment that is already destroyed is deployed for as long as the opt-out lasts. Default: false."
                type: boolean
              reason:
                description: Why the opt-out is needed, for the approver to read.
                type: string
                maxLength: 4096
              requester:
                description: The user who requests the opt-out, as shown by `kubectl auth whoami`. The admission policy rejects any name but your own.
                type: string
                maxLength: 1024
          status:
            description: The state of the opt-out, and the decision of an approver.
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
              state:
                description: The state of the opt-out. Absent until the controller of the target has processed it.
                type: string
                enum:
                - Pending
                - Scheduled
                - Active
                - Expired
                - Rejected
                - TargetNotFound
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
              approval:
                description: The decision of an approver, who writes it through the status subresource.
                type: object
                properties:
                  approved:
                    description: Set to true to approve the opt-out, or to false to decline it.
                    type: boolean
                  approver:
                    description: The user who made the decision, as shown by `kubectl auth whoami`. The admission policy rejects any name but your own.
                    type: string
                    maxLength: 1024
                  message:
                    description: A note from the approver.
                    type: string
                    maxLength: 4096
            default:
              observedGeneration: -1
