import { expect, test } from 'vitest';
import lock from '../package-lock.json' with { type: 'json' };

// The Dockerfile installs once, on the builder's architecture and without scripts, for the images of all.
test('no package that the image holds is made for one platform', () => {
  const bound = Object.entries(lock.packages)
    .filter(([, { dev, cpu, os, libc, hasInstallScript }]) => !dev && (cpu || os || libc || hasInstallScript))
    .map(([path]) => path);
  expect(bound).toEqual([]);
});
