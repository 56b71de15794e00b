# Written by `npm run generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: cronresource-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
