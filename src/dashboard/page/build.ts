/** `npm run build`: bundles the page into dist/page, with the licences of the libraries in it. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const root = join(here, '../../..');
const outdir = join(root, 'dist/page');

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map((name) => join(here, name)),
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir,
  bundle: true,
  minify: true,
  splitting: true,
  format: 'esm',
  target: ['chrome123', 'firefox121', 'safari17.5'],
  metafile: true,
});

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
const libraries = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const licences = [...libraries]
  .sort()
  .map(
    (folder) => `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(root, folder, 'LICENSE'), 'utf8')}`,
  );
writeFileSync(join(outdir, 'licences.txt'), licences.join('\n\n'));
