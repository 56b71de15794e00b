/**
 * Runs the bundle of the command that the first argument names, or else the bundle of all commands. The bundles are in
 * this file's folder, which is in the image or is a ConfigMap. They are gzipped because a ConfigMap holds only 1 MiB,
 * and are unpacked in memory because the servers' file systems are read-only.
 */
import fs = require('node:fs');
import path = require('node:path');
import vm = require('node:vm');
import zlib = require('node:zlib');

const own = `${process.argv[2]}.js.gz`;
const file = path.join(__dirname, fs.readdirSync(__dirname).includes(own) ? own : 'all.js.gz');
const scope = { require, module, exports, __filename, __dirname };

vm.compileFunction(zlib.gunzipSync(fs.readFileSync(file)).toString(), Object.keys(scope), { filename: file })(
  ...Object.values(scope),
);
