/** `npm run generate`: writes docs/reference, and the help in docs/cli.md. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { helpTexts, withCurrentHelp } from './help-blocks.ts';
import { referencePages } from './pages.ts';

const docs = new URL('../../../docs/', import.meta.url);
mkdirSync(new URL('reference', docs), { recursive: true });
for (const [file, text] of referencePages()) writeFileSync(new URL(`reference/${file}`, docs), text);

const commands = new URL('cli.md', docs);
writeFileSync(commands, withCurrentHelp(readFileSync(commands, 'utf8'), await helpTexts()));
