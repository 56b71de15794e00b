/**
 * `npm run build`: writes dist/bundles, from which the image and `cronresource install` run the servers. Each server has
 * a bundle of its own, which fits in a ConfigMap. One more bundle gives the image the other commands.
 */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build } from 'esbuild';
import { packageFile } from '../install/package.ts';

const root = packageFile('.');
const folder = process.argv[2] ?? packageFile('dist/bundles');
const NODE: BuildOptions = { absWorkingDir: root, bundle: true, platform: 'node', format: 'cjs', target: 'node20' };

/** The source of a program that has only the command `name`. */
function programOf(name: string): string {
  const factory = `${name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())}Command`;
  return `
    import { Command } from 'commander';
    import { ${factory} } from './commands/${name}.ts';
    import { runProgram } from './program.ts';
    runProgram(() => new Command('cronresource').addCommand(${factory}().exitOverride()).parseAsync());`;
}

/** Returns the paths of the files that are in the bundle. */
async function writeBundle(name: string, source: string): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...NODE,
    stdin: { contents: source, resolveDir: join(root, 'src/cli') },
    // Names and line breaks are kept, so that a stack trace in a log can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // start-bundle.cts gives the code only what a CommonJS module has.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    write: false,
    metafile: true,
  });
  writeFileSync(join(folder, `${name}.js.gz`), gzipSync(outputFiles.map(({ text }) => text).join(''), { level: 9 }));
  return Object.keys(metafile.inputs);
}

function licenceOf(library: string): string {
  const { name, license } = JSON.parse(readFileSync(join(root, library, 'package.json'), 'utf8'));
  const files = readdirSync(join(root, library)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} (${license})`, ...files.map((file) => readFileSync(join(root, library, file), 'utf8'))].join('\n\n');
}

mkdirSync(folder, { recursive: true });
const servers = readdirSync(join(root, 'src/cli/commands')).flatMap((file) => /^serve[-a-z]*/.exec(file) ?? []);
const [bundled] = await Promise.all([
  writeBundle('all', "import './main.ts';"),
  ...servers.map((name) => writeBundle(name, programOf(name))),
  build({ ...NODE, bundle: false, entryPoints: ['src/cli/start-bundle.cts'], outfile: join(folder, 'start.cjs') }),
]);
const libraries = new Set(bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
writeFileSync(join(folder, 'licences.txt'), [...libraries].sort().map(licenceOf).join('\n\n'));
