/** Scrambles 32 bits. */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return (bits ^ (bits >>> 16)) >>> 0;
}

export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = mix(seed);
  }

  /** From `least` to `most`, both included. */
  int(least: number, most: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return least + Math.floor((mix(this.#state) / 2 ** 32) * (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.int(0, 99) < percent;
  }

  pick<T>(...choices: T[]): T {
    return choices[this.int(0, choices.length - 1)];
  }

  maybe<T>(percent: number, draw: () => T): T | undefined {
    return this.chance(percent) ? draw() : undefined;
  }

  weighted<T>(choices: [weight: number, draw: () => T][]): T {
    let rest = this.int(
      1,
      choices.reduce((sum, [weight]) => sum + weight, 0),
    );
    for (const [weight, draw] of choices) {
      rest -= weight;
      if (rest <= 0) return draw();
    }
    throw new Error('no choices');
  }
}
