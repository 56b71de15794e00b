import type { CronResourceTemplateSpec } from '../api/cron-resource-template.ts';
import type { JsonMap } from '../api/objects.ts';

/** One object of a template, with its placeholders unfilled, and the field that errors about it should name. */
export interface TemplateObject {
  field: string;
  object: JsonMap;
}

/** `status.templateVersion`. It shows whether a parent already used a version before that was disabled. */
export interface VersionInUse {
  template: string;
  version: string;
}

/** The CronResourceTemplate that a parent refers to. */
export interface SharedTemplate {
  /** The field that errors about its spec name, such as `CronResourceTemplate shop/preview spec`. */
  field: string;
  /** The spec, with the version in use applied. */
  spec: CronResourceTemplateSpec;
  /** The field that errors about a key of `spec` name. It is inside `versions` if the version sets that key. */
  fieldOf(key: keyof CronResourceTemplateSpec): string;
  inUse?: VersionInUse;
}
