/** The example manifests that the editor offers. */
const start = (kind: string, name: string, spec: string): string =>
  `apiVersion: cronresource.io/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:${spec}\n`;

export const STARTERS: Record<string, string> = {
  'Sleep at night': start(
    'ScheduledScaling',
    'nights',
    `
  when: Outside
  schedule:
    cron: "0 7 * * 1-5"
    until: "0 19 * * *"
    timeZone: Europe/Berlin
  replicas: 0
  targetRefs:
    - apiVersion: apps/v1
      kind: Deployment
      labelSelector: {}
  optOutOptions:
    allowOptOut: true`,
  ),
  'A nightly Job': start(
    'CronResource',
    'report',
    `
  schedule:
    cron: "30 2 * * *"
    timeZone: America/New_York
  template:
    state:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: report
                image: busybox:1.37
                args: [echo, "\${run.date}"]`,
  ),
  'A weekday environment': start(
    'ScheduledEnvironment',
    'preview',
    `
  template:
    state:
      apiVersion: v1
      kind: ConfigMap
  schedules:
    - name: morning
      type: deploy
      schedule: {cron: "0 8 * * 1-5", scheduleWindow: 2h}
    - name: evening
      type: destroy
      schedule: {cron: "0 20 * * *"}`,
  ),
};
