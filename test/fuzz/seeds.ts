/** `FUZZ_SEED=123 FUZZ_CASES=1` repeats one case, and a large `FUZZ_CASES` searches for longer. */
export function seeds(usual: number): number[] {
  const first = Number(process.env.FUZZ_SEED ?? 0);
  return Array.from({ length: Number(process.env.FUZZ_CASES ?? usual) }, (_, index) => first + index);
}

/** Keeps the first seed of each distinct fault, so that one run shows them all. */
export class Faults {
  readonly #first = new Map<string, string>();

  add(seed: number, fault: string, input: unknown): void {
    const shown = process.env.FUZZ_SEED ? `: ${JSON.stringify(input)}` : '';
    if (!this.#first.has(fault)) this.#first.set(fault, `FUZZ_SEED=${seed} FUZZ_CASES=1: ${fault}${shown}`);
  }

  get list(): string[] {
    return [...this.#first.values()];
  }
}

/** An error and where it was thrown. */
export const origin = (stack: string): string => stack.split('\n').slice(0, 4).join(' ').replace(/\s+/g, ' ');
