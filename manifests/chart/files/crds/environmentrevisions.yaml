# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: environmentrevisions.cronresource.io
spec:
  group: cronresource.io
  scope: Namespaced
  names:
    kind: EnvironmentRevision
    listKind: EnvironmentRevisionList
    plural: environmentrevisions
    singular: environmentrevision
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Taken
      type: string
      jsonPath: .spec.takenTime
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Internal. A snapshot of the objects that a ScheduledEnvironment deploys. It may contain Secrets.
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
            description: The objects of one revision of a ScheduledEnvironment. It cannot be edited.
            type: object
            required:
            - takenTime
            - generation
            - objects
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: a revision cannot be edited
            properties:
              takenTime:
                description: When the rollout of this revision was allowed. An environment follows its latest revision.
                type: string
                format: date-time
              generation:
                description: The `metadata.generation` of the ScheduledEnvironment when this revision was created.
                type: integer
              environmentUid:
                description: The UID of the ScheduledEnvironment when this revision was created. A restore from a backup gives the environment a new UID.
                type: string
              install:
                description: True if this revision belongs to the first rollout, which runs the `install` Jobs and not the `upgrade` Jobs.
                type: boolean
              objects:
                description: A JSON list of the objects, gzipped, in base64.
                type: string
                maxLength: 262144
