# Written by `npm run generate` from src/install. Do not edit.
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
    - schedules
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
