# A Deployment that exists from 08:00 to 19:00 on weekdays in Berlin.
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: office-hours
spec:
  schedule:
    cron: "0 8 * * 1-5"
    until: "0 19 * * *"
    timeZone: Europe/Berlin
  optOutOptions:
    allowOptOut: true
  template:
    state:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wiki
      spec:
        selector:
          matchLabels: {app: wiki}
        template:
          metadata:
            labels: {app: wiki}
          spec:
            containers:
            - name: wiki
              image: nginx:1.29
