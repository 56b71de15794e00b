/** Whole objects from the watches, so that a sync need not read them again. Their total size is limited. */
import type { ChildKind } from '../../api/child-kinds.ts';
import type { KubeObject } from '../../api/objects.ts';

/** In characters of JSON. That is about 5,000 typical Deployments. */
const CAPACITY = 32 * 1024 * 1024;

const keyOf = ({ plural, apiVersion }: ChildKind, namespace: string | undefined, name: string): string =>
  `${apiVersion}/${plural}/${namespace}/${name}`;

/** Objects are kept as text, which takes less memory. When it is full, the one that was used longest ago is dropped. */
export class RecentObjects {
  readonly #texts = new Map<string, string>();
  readonly #capacity: number;
  #size = 0;

  constructor(capacity = CAPACITY) {
    this.#capacity = capacity;
  }

  get(kind: ChildKind, namespace: string | undefined, name: string): KubeObject | undefined {
    const key = keyOf(kind, namespace, name);
    const text = this.#texts.get(key);
    if (text === undefined) return undefined;
    this.#store(key, text);
    return JSON.parse(text);
  }

  set(kind: ChildKind, object: KubeObject): void {
    const { namespace, name } = object.metadata;
    // The items of a list of a built-in kind have no `apiVersion` or `kind`.
    this.#store(
      keyOf(kind, namespace, name),
      JSON.stringify({ ...object, apiVersion: kind.apiVersion, kind: kind.kind }),
    );
  }

  delete(kind: ChildKind, { metadata }: KubeObject): void {
    this.#drop(keyOf(kind, metadata.namespace, metadata.name));
  }

  #store(key: string, text: string): void {
    this.#drop(key);
    this.#texts.set(key, text);
    this.#size += text.length;
    if (this.#size <= this.#capacity) return;
    for (const oldest of this.#texts.keys()) {
      this.#drop(oldest);
      if (this.#size <= this.#capacity) return;
    }
  }

  #drop(key: string): void {
    this.#size -= this.#texts.get(key)?.length ?? 0;
    this.#texts.delete(key);
  }
}
