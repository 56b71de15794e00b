# One HTTP request at 07:40 each day, from a Job. The token is read from a Secret:
#   kubectl create secret generic shop-api --from-literal=authorization='Bearer ...'
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata:
  name: shop
spec:
  schedules:
    - name: warm-up
      type: workflows
      schedule: {cron: "40 7 * * *", timeZone: Asia/Kolkata, scheduleWindow: 20m}
      workflows:
        tasks:
          - name: ping
            http:
              endpoint: http://shop/cache/warm
              method: POST
              headers:
                - {name: Content-Type, value: application/json}
                - name: Authorization
                  valueFrom:
                    secretKeyRef: {name: shop-api, key: authorization}
              body: '{"slot": "${run.startTime}"}'
              timeout: 1m
