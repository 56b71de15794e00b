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
  name: objectName('The name of the Secret.'),
  key: text('The key in the Secret.', { maxLength: 253, pattern: '^[-._A-Za-z0-9]+$' }),
});
const FromSecretSchema = fields('Reads the value of the header from a Secret.', { secretKeyRef: SecretKeySchema });

const HeaderSchema = fields(
  'One header.',
  {
    name: text('The name of the header.', {
      maxLength: 256,
      pattern: "^[-A-Za-z0-9!#$%&'*+.^_`|~]+$",
      hint: 'a header name has letters, digits and "-", and no space or ":"',
    }),
    value: optional(text('The value of the header, on one line. Set either this or `valueFrom`.', { maxLength: 8192 })),
    valueFrom: optional(FromSecretSchema),
  },
  celRules({ rule: 'has(self.value) != has(self.valueFrom)', message: 'set either value or valueFrom' }),
);

/** The fields that the HTTP requests of tasks and of notifications share. */
export const httpRequestFields = {
  endpoint: optional(
    text('The `http://` or `https://` URL to send the request to. Set either this or `endpointFrom`.', {
      maxLength: 8192,
    }),
  ),
  endpointFrom: optional(
    fields(
      'Reads the URL from a Secret, as an alternative to `endpoint`. The curl image must have curl 8.3 or later.',
      {
        secretKeyRef: SecretKeySchema,
      },
    ),
  ),
  headers: optional(list('Headers to send.', HeaderSchema, { maxItems: 32 })),
  timeout: optional(duration('How long the request may take. Default: `30s`.')),
};
export const ONE_ENDPOINT = celRules({
  rule: 'has(self.endpoint) != has(self.endpointFrom)',
  message: 'set either endpoint or endpointFrom',
});

const HttpTaskSchema = fields(
  'One HTTP request, sent by curl in a Job. A response status of 300 or more fails the task.',
  {
    ...httpRequestFields,
    method: optional(
      choice('The HTTP method. Default: `POST` if `body` is set, and otherwise `GET`.', [
        'GET',
        'HEAD',
        'POST',
        'PUT',
        'PATCH',
        'DELETE',
        'OPTIONS',
      ]),
    ),
    body: optional(text('The body of the request, up to 64 KiB.', { maxLength: 65_536 })),
  },
  ONE_ENDPOINT,
);
export type HttpTask = Static<typeof HttpTaskSchema>;

const TaskSchema = fields(
  'One task.',
  {
    name: shortName('The name of the task. It must be unique in the workflow.'),
    job: optional(freeForm('The `spec` of a Job. `backoffLimit` defaults to 0, and `restartPolicy` to `Never`.')),
    http: optional(HttpTaskSchema),
  },
  celRules({ rule: 'has(self.job) != has(self.http)', message: 'set either job or http' }),
);
export type Task = Static<typeof TaskSchema>;

/** Makes the API server refuse two items of one name. */
export const UNIQUE_NAMES = { crd: { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] } };

export const WorkflowSchema = fields('The tasks that a `workflows` schedule runs at each scheduled time.', {
  tasks: list(
    'The tasks run as Jobs, one after the other. If a task fails, the remaining tasks are skipped.',
    TaskSchema,
    {
      minItems: 1,
      maxItems: 20,
      ...UNIQUE_NAMES,
    },
  ),
  runWhenDestroyed: optional(
    flag('If true, the workflow also runs while the environment is destroyed. Default: false.'),
  ),
});

export const WorkflowRunSchema = fields('The latest run of a `workflows` schedule.', {
  scheduledTime: timestamp('The scheduled time of the run.'),
  outcome: optional(
    choice('How the run ended. Absent while it is in progress.', ['Succeeded', 'Failed', 'Lost', 'Missed', 'Ended']),
  ),
  waitingSince: optional(timestamp('When the controller began to wait for the Job of the current task to appear.')),
  tasks: list(
    'The tasks of the run, in order.',
    fields('One task.', {
      name: text('The name of the task.'),
      job: text('The name of the Job that runs the task.'),
      state: choice('The state of the task.', [
        'Pending',
        'Requested',
        'Running',
        'Succeeded',
        'Failed',
        'Lost',
        'Skipped',
      ]),
    }),
  ),
});
export type WorkflowRun = Static<typeof WorkflowRunSchema>;
