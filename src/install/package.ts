/** This npm package, wherever it is installed. package.json is the only place that holds the version. */
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = 'cronresource/package.json';

export const VERSION: string = require(MANIFEST).version;
export const DESCRIPTION: string = require(MANIFEST).description;

export const packageFile = (path: string): string => join(dirname(require.resolve(MANIFEST)), path);
