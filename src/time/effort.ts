/**
 * Counts the steps of searches, so that a caller with many questions can stop asking. Unlike time, the count is the
 * same on every replica. A step is about one month looked through.
 */
let steps = 0;

export function spend(count: number): void {
  steps += count;
}

export function countingSteps<T>(search: () => T): [result: T, steps: number] {
  const before = steps;
  return [search(), steps - before];
}
