# Written by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: holidaycalendars.cronresource.io
spec:
  group: cronresource.io
  scope: Cluster
  names:
    kind: HolidayCalendar
    listKind: HolidayCalendarList
    plural: holidaycalendars
    singular: holidaycalendar
    shortNames:
    - hcal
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
        description: A list of days, such as public holidays. A schedule that names this calendar in `excludeCalendars` is not due on those days.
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
            description: The days off, and any weekend days that are worked in exchange.
            type: object
            required:
            - dates
            properties:
              description:
                description: A free-text note. The controller ignores it.
                type: string
                maxLength: 4096
              dates:
                description: "The days, in the time zone of each schedule that uses this calendar: `2027-12-25`, `12-25` for every year, or a range, `2027-12-24..2028-01-02`."
                type: array
                maxItems: 1000
                items:
                  type: string
                  maxLength: 32
              workingDates:
                description: Weekend days that are worked, such as `2027-02-20`. A schedule that is due from Monday to Friday is also due on these days.
                type: array
                maxItems: 1000
                items:
                  type: string
                  maxLength: 32
