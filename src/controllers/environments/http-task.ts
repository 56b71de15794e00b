/** An HTTP request as a Pod that runs curl. Each of the user's texts is the value of an option, and never part of a script. */
import { formatBytes } from '../../api/limits.ts';
import type { JsonMap } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import type { HttpTask } from '../../api/workflow.ts';
import { fill, type Scope, textValue } from '../../template/placeholders.ts';
import { parseDuration } from '../../time/duration.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';

/** Linux allows 128 KiB in one argument. */
const LONGEST_TEXT = 64 * 1024;
/** Time to be scheduled and to pull the image. Without a deadline a Pod that cannot start would block every later slot. */
const START_ALLOWANCE = 10 * MINUTE;
const NOBODY = 65_534;

/**
 * Runs curl with the script's arguments, and also fails for a 3xx status, for which curl has no option. The response
 * goes to standard output. `report` is curl's standard error, which ends in the status. The kubelet leaves this `$(…)`
 * as it is, because it names no environment variable.
 */
const CURL_SCRIPT = `exec 3>&1
report=$(curl "$@" --write-out '%{stderr}HTTP status: %{http_code}' 2>&1 >&3)
result=$?
printf '\\n%s\\n' "$report" >&2
case $report in *'HTTP status: 3'??) echo 'Redirects are not followed. Check the URL.' >&2; exit 22 ;; esac
exit $result`;

interface CurlOptions {
  args: string[];
  env: JsonMap[];
}

/** The kubelet replaces `$(NAME)` in arguments, and reads `$$` as `$`. */
function literal(text: string, field: string): string {
  if (text.includes('\0')) throw new SpecError(field, 'may not hold a NUL character');
  const bytes = Buffer.byteLength(text);
  if (bytes > LONGEST_TEXT) {
    throw new SpecError(field, `is ${formatBytes(bytes)}; the limit is ${formatBytes(LONGEST_TEXT)}`);
  }
  return text.split('$').join('$$');
}

/** Messages do not quote an endpoint or a header, which may hold a token. */
function urlOf(endpoint: string, field: string): string {
  const url = endpoint.trim();
  if (/[\s\p{Cc}]/u.test(url)) throw new SpecError(field, 'may not hold a space or a line break; write a space as %20');
  if (!/^https?:\/\/[^/]/i.test(url) || !URL.canParse(url)) {
    throw new SpecError(field, 'must be a URL that starts with http:// or https://');
  }
  return literal(url, field);
}

/**
 * Gives curl an option whose value is `prefix` and then a Secret's value, by way of the environment variable `name`.
 * curl trims the value, because a Secret that was made from a file, or with `echo`, ends in a line break.
 */
function secretOption(option: string, prefix: string, name: string, valueFrom: JsonMap): CurlOptions {
  return {
    args: ['--variable', `%${name}`, `--expand-${option}`, `${prefix}{{${name}:trim}}`],
    env: [{ name, valueFrom }],
  };
}

function urlOptions({ endpoint, endpointFrom }: HttpTask, field: string): CurlOptions {
  if (endpoint !== undefined && !endpointFrom)
    return { args: ['--url', urlOf(endpoint, `${field}.endpoint`)], env: [] };
  if (endpoint !== undefined || !endpointFrom) throw new SpecError(field, 'set either endpoint or endpointFrom');
  return secretOption('url', '', 'ENDPOINT', endpointFrom);
}

function headerOptions({ headers = [] }: HttpTask, field: string): CurlOptions[] {
  return headers.map(({ name, value, valueFrom }, index) => {
    const own = `${field}.headers[${index}]`;
    const header = literal(name, `${own}.name`);
    if (value === undefined && valueFrom) return secretOption('header', `${header}: `, `HEADER_${index}`, valueFrom);
    if (value === undefined || valueFrom) throw new SpecError(own, 'set either value or valueFrom');
    const text = value.trim();
    if (/[^\P{Cc}\t]/u.test(text))
      throw new SpecError(`${own}.value`, 'may not hold a line break or a control character');
    // To curl, `Name:` means "send no such header", and `Name;` an empty one.
    return { args: ['--header', text ? `${header}: ${literal(text, `${own}.value`)}` : `${header};`], env: [] };
  });
}

function methodOptions({ method, body }: HttpTask, field: string): string[] {
  if (method === 'HEAD') {
    if (body !== undefined) throw new SpecError(`${field}.body`, 'cannot be sent with method HEAD');
    return ['--head'];
  }
  // Some servers refuse these methods without a Content-Length.
  const data = body ?? (method === 'POST' || method === 'PUT' || method === 'PATCH' ? '' : undefined);
  if (data === undefined) return ['--request', method ?? 'GET'];
  // Unlike --data, this reads no file for a leading @.
  return ['--request', method ?? 'POST', '--data-raw', literal(data, `${field}.body`)];
}

/** An HTTP request consists only of text, so a JSON variable is inserted as its text. */
export function asTexts(scope: Scope): Scope {
  return new Map([...scope].map(([name, value]) => [name, name.startsWith('vars.') ? textValue(value.text) : value]));
}

/** The spec of the Job, which passes the restricted Pod Security profile. `texts` is from `asTexts`. Throws a SpecError. */
export function httpJobSpec(definition: HttpTask, texts: Scope, image: string, field: string): JsonMap {
  return requestJobSpec(fill(definition, texts, field) as HttpTask, image, field);
}

/** Like `httpJobSpec`, for a request without placeholders. */
export function requestJobSpec(task: HttpTask, image: string, field: string): JsonMap {
  const timeout = parseDuration(task.timeout ?? '30s', `${field}.timeout`);
  const options = [...headerOptions(task, field), urlOptions(task, field)];
  const env = options.flatMap((option) => option.env);
  const container = {
    name: 'curl',
    image,
    command: ['sh'],
    args: [
      ...['-c', CURL_SCRIPT, 'sh'],
      // Skips any .curlrc of the image, but only as the first argument.
      '--disable',
      ...['--silent', '--show-error', '--fail-with-body', '--globoff'],
      ...['--proto', '=http,https', '--max-time', String(timeout / SECOND)],
      ...methodOptions(task, field),
      ...options.flatMap((option) => option.args),
    ],
    env: env.length > 0 ? env : undefined,
    // A namespace with a quota admits no Pod without these.
    resources: { requests: { cpu: '10m', memory: '16Mi' }, limits: { cpu: '500m', memory: '64Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
  return {
    backoffLimit: 0,
    activeDeadlineSeconds: Math.ceil((timeout + START_ALLOWANCE) / SECOND),
    template: {
      spec: {
        restartPolicy: 'Never',
        automountServiceAccountToken: false,
        enableServiceLinks: false,
        securityContext: { runAsNonRoot: true, runAsUser: NOBODY, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [container],
      },
    },
  };
}
