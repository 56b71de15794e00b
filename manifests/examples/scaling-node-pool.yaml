# Outside office hours, Karpenter may add nodes to the pool only while it has fewer than 16 cores.
# Enable the kind as a target: --target-kinds NodePool.karpenter.sh/v1:nodepools:Cluster
apiVersion: cronresource.io/v1alpha1
kind: ClusterScheduledScaling
metadata:
  name: small-at-night
spec:
  when: Outside
  schedule: {cron: "0 7 * * 1-5", until: "0 19 * * *", timeZone: Europe/Berlin}
  clusterTargetRefs:
    - apiVersion: karpenter.sh/v1
      kind: NodePool
      name: dev
      patch:
        spec:
          limits: {cpu: "16"}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: dev
spec:
  limits: {cpu: "400"}
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 5m}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
