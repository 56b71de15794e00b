import {
  celRules,
  choice,
  duration,
  fields,
  flag,
  freeForm,
  list,
  objectName,
  optional,
  type Static,
  shortName,
  text,
  timestamp,
} from './schema.ts';

const SecretKeySchema = fields("A key of a Secret in the Job's namespace.", {
  name: objectName('The Secret.'),
  key: text('The key.', { maxLength: 253, pattern: '^[-._A-Za-z0-9]+$' }),
});
const FromSecretSchema = fields('Where its value is kept.', { secretKeyRef: SecretKeySchema });

const HeaderSchema = fields(
  'One header.',
  {
    name: text('Its name.', {
      maxLength: 256,
      pattern: "^[-A-Za-z0-9!#$%&'*+.^_`|~]+$",
      hint: 'a header name has letters, digits and "-", and no space or ":"',
    }),
    value: optional(text('Its value, on one line.', { maxLength: 8192 })),
    valueFrom: optional(FromSecretSchema),
  },
  celRules({ rule: 'has(self.value) != has(self.valueFrom)', message: 'set either value or valueFrom' }),
);

/** What a task's request shares with a notification's. */
export const httpRequestFields = {
  endpoint: optional(text('An `http://` or `https://` URL.', { maxLength: 8192 })),
  endpointFrom: optional(
    fields('In place of `endpoint`, where the URL is kept. It needs curl 8.3 or later.', {
      secretKeyRef: SecretKeySchema,
    }),
  ),
  headers: optional(list('Headers to send.', HeaderSchema, { maxItems: 32 })),
  timeout: optional(duration('How long the request may take. Default: `30s`.')),
};
export const ONE_ENDPOINT = celRules({
  rule: 'has(self.endpoint) != has(self.endpointFrom)',
  message: 'set either endpoint or endpointFrom',
});

const HttpTaskSchema = fields(
  'One HTTP request, sent by curl in a Job. A status of 300 or more fails the task.',
  {
    ...httpRequestFields,
    method: optional(
      choice('Default: `POST` with a body, else `GET`.', ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']),
    ),
    body: optional(text('Sent as it is, up to 64 KiB.', { maxLength: 65_536 })),
  },
  ONE_ENDPOINT,
);
export type HttpTask = Static<typeof HttpTaskSchema>;

const TaskSchema = fields(
  'One task.',
  {
    name: shortName('Its name, unique in the workflow.'),
    job: optional(freeForm('The `spec` of a Job. `backoffLimit` defaults to 0, and `restartPolicy` to `Never`.')),
    http: optional(HttpTaskSchema),
  },
  celRules({ rule: 'has(self.job) != has(self.http)', message: 'set either job or http' }),
);
export type Task = Static<typeof TaskSchema>;

/** Makes the API server refuse two items of one name. */
export const UNIQUE_NAMES = { crd: { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] } };

export const WorkflowSchema = fields('What a slot of a `workflows` schedule runs.', {
  tasks: list('Run one after the other, as Jobs, until one fails.', TaskSchema, {
    minItems: 1,
    maxItems: 20,
    ...UNIQUE_NAMES,
  }),
  runWhenDestroyed: optional(flag('Also runs while the environment is destroyed. Default: false.')),
});

export const WorkflowRunSchema = fields('The latest run of a `workflows` schedule.', {
  scheduledTime: timestamp('Its slot.'),
  outcome: optional(choice('How it ended; absent while it runs.', ['Succeeded', 'Failed', 'Lost', 'Missed', 'Ended'])),
  waitingSince: optional(timestamp('Since when the Job of the current task has been awaited.')),
  tasks: list(
    'Its tasks, in order.',
    fields('One task.', {
      name: text('Its name.'),
      job: text('The name of its Job.'),
      state: choice('Where it stands.', ['Pending', 'Requested', 'Running', 'Succeeded', 'Failed', 'Lost', 'Skipped']),
    }),
  ),
});
export type WorkflowRun = Static<typeof WorkflowRunSchema>;
