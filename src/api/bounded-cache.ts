/** Remembers the results of a pure function. Beyond `capacity` entries, the oldest is dropped. */
export class BoundedCache<Key, Value> {
  readonly #entries = new Map<Key, Value>();
  readonly #capacity: number;
  /** Reused between calls, because a new iterator would first step over every deleted entry. */
  #oldest: Iterator<Key> | undefined;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: Key, compute: (key: Key) => Value): Value {
    let value = this.#entries.get(key);
    if (value === undefined) {
      value = compute(key);
      if (this.#entries.size >= this.#capacity) {
        this.#oldest ??= this.#entries.keys();
        this.#entries.delete(this.#oldest.next().value as Key);
      }
      this.#entries.set(key, value);
    }
    return value;
  }
}
