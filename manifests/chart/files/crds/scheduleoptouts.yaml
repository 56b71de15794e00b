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
        description: Sets a schedule aside for a while.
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
            description: What to set aside, and for how long. It cannot be edited.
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
                description: A note for people. It changes nothing.
                type: string
                maxLength: 4096
              targetRef:
                description: The object with the schedule, in the same namespace.
                type: object
                required:
                - kind
                - name
                properties:
                  kind:
                    description: Its kind.
                    type: string
                    enum:
                    - CronResource
                    - ScheduledEnvironment
                    - ScheduledScaling
                  name:
                    description: Its name.
                    type: string
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
              scheduleName:
                description: Which schedule of a ScheduledEnvironment.
                type: string
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
              startTime:
                description: "RFC 3339; without an offset it is read in the zone of the schedule. Default: the creation."
                type: string
                maxLength: 64
              duration:
                description: How long it lasts, from `startTime`. A bare number is minutes.
                x-kubernetes-int-or-string: true
                maxLength: 40
                minimum: 1
                pattern: ^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$|^ *[0-9]+ *$
              slots:
                description: "In place of `duration`: how many slots it skips. A window that is open counts as the first."
                type: integer
                minimum: 1
                maximum: 100
              countFrom:
                description: "With `Approval`, the duration or the slots count from the approval, if that is later. Default: `Start`."
                type: string
                enum:
                - Start
                - Approval
              reason:
                description: Why, for the approver.
                type: string
                maxLength: 4096
              requester:
                description: Who asks, as `kubectl auth whoami` names them. Admission refuses any other name.
                type: string
                maxLength: 1024
          status:
            description: Its state, and an approver's decision.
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
              state:
                description: Where it stands. Absent until its target has answered.
                type: string
                enum:
                - Pending
                - Scheduled
                - Active
                - Expired
                - Rejected
                - TargetNotFound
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
              approval:
                description: The decision, written through the status subresource.
                type: object
                properties:
                  approved:
                    description: True approves, and false declines.
                    type: boolean
                  approver:
                    description: Who decided, as `kubectl auth whoami` names them. Admission refuses any other name.
                    type: string
                    maxLength: 1024
                  message:
                    description: A note from the approver.
                    type: string
                    maxLength: 4096
            default:
              observedGeneration: -1
