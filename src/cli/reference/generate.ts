/** `npm run generate`: writes docs/reference/fields, and the help in docs/reference/cli.md. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { helpTexts, withCurrentHelp } from './help-blocks.ts';
import { referencePages } from './pages.ts';

const docs = new URL('../../../docs/', import.meta.url);
mkdirSync(new URL('reference/fields', docs), { recursive: true });
for (const [file, text] of referencePages()) writeFileSync(new URL(`reference/fields/${file}`, docs), text);

const commands = new URL('reference/cli.md', docs);
writeFileSync(commands, withCurrentHelp(readFileSync(commands, 'utf8'), await helpTexts()));
