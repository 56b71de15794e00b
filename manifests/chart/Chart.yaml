# Written by `npm run generate`. Do not edit.
apiVersion: v2
name: cronresource
description: Puts any Kubernetes object on a schedule. Needs Metacontroller 4.15 or later.
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
keywords:
- cron
- schedule
- scaling
- metacontroller
