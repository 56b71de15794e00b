import { RUN_LABEL } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { WORKLOAD_ANNOTATION } from '../../template/pod-labels.ts';

/** Pods by the run and the workload that they belong to. */
export class Pods {
  readonly #byWorkload = new Map<string, KubeObject[]>();

  constructor(related: KubeObject[]) {
    for (const pod of related) {
      const { labels, annotations } = pod.metadata;
      if (pod.kind !== 'Pod' || !annotations?.[WORKLOAD_ANNOTATION]) continue;
      const id = `${labels?.[RUN_LABEL]} ${annotations[WORKLOAD_ANNOTATION]}`;
      this.#byWorkload.set(id, [...(this.#byWorkload.get(id) ?? []), pod]);
    }
  }

  of(run: string, key: string): KubeObject[] {
    return this.#byWorkload.get(`${run} ${key}`) ?? [];
  }

  all(): KubeObject[] {
    return [...this.#byWorkload.values()].flat();
  }
}
