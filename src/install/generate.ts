/** `npm run generate`: writes the generated part of manifests/. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { generatedFiles, MANIFESTS } from './generated-files.ts';

for (const [path, text] of generatedFiles()) {
  const file = new URL(path, MANIFESTS);
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, text);
}
