# Kills a Pod every two hours, on working days only, and never while the last experiment runs. Enable the kind with
#   cronresource install --kinds ChaosEngine.litmuschaos.io/v1alpha1:chaosengines:Namespaced
# In `simulate` nothing completes an experiment, so each one times out.
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: pod-delete
spec:
  schedule:
    repeatInterval: 2h
    eligibleDays: [Mon, Tue, Wed, Thu, Fri]
    excludeDates: ["12-24..01-01"]
  completionCriteria:
    selector:
      selectorTerms:
      - matchFields: {status.engineStatus: completed}
    failureSelector:
      selectorTerms:
      - matchFields: {status.engineStatus: stopped}
    timeout: 15m
  template:
    state:
      apiVersion: litmuschaos.io/v1alpha1
      kind: ChaosEngine
      spec:
        engineState: active
        chaosServiceAccount: pod-delete
        appinfo: {appns: default, applabel: app=checkout, appkind: deployment}
        experiments:
        - name: pod-delete
