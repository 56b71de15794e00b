# Eight workers from 20 November each year, and two again from 5 January. A json variable stays a number.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata:
  name: fulfilment
spec:
  variables:
    - {name: workers, valueType: json, value: "2"}
  template:
    state:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        replicas: ${vars.workers}
        selector:
          matchLabels: {app: fulfilment}
        template:
          metadata:
            labels: {app: fulfilment}
          spec:
            containers:
              - {name: worker, image: "busybox:1.37", command: [sleep, infinity]}
  schedules:
    - name: peak-season
      type: deploy
      schedule: {cron: "0 6 20 11 *", timeZone: Europe/Berlin}
      variables:
        - {name: workers, valueType: json, value: "8"}
    - name: rest-of-year
      type: deploy
      schedule: {cron: "0 6 5 1 *", timeZone: Europe/Berlin}
