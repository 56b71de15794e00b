import type { CompletionCriteria } from '../../api/completion.ts';
import type { KubeObject } from '../../api/objects.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { optionalDuration } from '../../time/duration.ts';
import { compileSelector, type Test } from './selector.ts';

export const CRITERIA_FIELD = 'spec.completionCriteria';

export const finishesByItself = (key: string): boolean => key.startsWith('Job.batch/') || key.startsWith('Pod/');

/** Tells success from failure. It works on object keys, because an object that it asks about may be gone. */
export class Criteria {
  readonly timeout: number | undefined;
  readonly #kind: string | undefined;
  readonly #success: Test | undefined;
  readonly #failure: Test | undefined;

  constructor({ selector, failureSelector, timeout, kind }: CompletionCriteria = {}) {
    this.timeout = optionalDuration(timeout, `${CRITERIA_FIELD}.timeout`);
    this.#kind = kind;
    this.#success = selector && compileSelector(selector, `${CRITERIA_FIELD}.selector`);
    this.#failure = failureSelector && compileSelector(failureSelector, `${CRITERIA_FIELD}.failureSelector`);
  }

  judges(key: string, inWindow: boolean): boolean {
    if (this.#kind !== undefined && key.split(/[./]/, 1)[0] !== this.#kind) return false;
    return Boolean(this.#success ?? this.#failure) || (!inWindow && finishesByItself(key));
  }

  canSucceed(key: string): boolean {
    return this.#success !== undefined || finishesByItself(key);
  }

  /** Where only one selector is given, a Job or Pod decides the other side, so that its run cannot hang. */
  verdict(object: KubeObject, parent: KubeObject): 'succeeded' | { failure: string } | undefined {
    if (this.#failure?.(object, parent)) return { failure: 'matched failureSelector' };
    const finish = finishOf(object);
    if (this.#success ? this.#success(object, parent) : finish?.succeeded) return 'succeeded';
    if (finish && !finish.succeeded) return { failure: finish.reason ? `failed: ${finish.reason}` : 'failed' };
    return undefined;
  }
}
