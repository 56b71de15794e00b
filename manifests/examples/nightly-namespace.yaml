# A fresh Namespace for the integration tests from 01:00 to 05:00. Whatever they leave in it goes with it.
apiVersion: cronresource.io/v1alpha1
kind: ClusterCronResource
metadata:
  name: nightly-tests
spec:
  schedule:
    cron: "0 1 * * *"
    duration: 4h
  template:
    resources:
    - apiVersion: v1
      kind: Namespace
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: test-run
        namespace: ${run.name}
      data:
        deadline: ${run.endTime}
