/** `npm run generate`: writes docs/reference. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { referencePages } from './pages.ts';

const folder = new URL('../../../docs/reference/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [file, text] of referencePages()) writeFileSync(new URL(file, folder), text);
