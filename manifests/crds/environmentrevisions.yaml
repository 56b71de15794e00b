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
        description: "Internal: the objects that a ScheduledEnvironment holds to. It may contain Secrets."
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
            description: The held objects. It cannot be edited.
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
                description: When it was taken. Of the revisions of one environment, the latest is in force.
                type: string
                format: date-time
              generation:
                description: The generation of the environment that it was taken from.
                type: integer
              environmentUid:
                description: The UID of that environment, which a restore changes.
                type: string
              objects:
                description: A JSON list of the objects, gzipped, in base64.
                type: string
                maxLength: 262144
