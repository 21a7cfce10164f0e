// Builds a platform .vsix around a server binary.
// Usage: node package.mjs SERVER OUT.vsix [VSCODE_PLATFORM]
import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { notices } from './notices.mjs';

const [server, vsix, platform = `${process.platform}-${process.arch}`] = process.argv.slice(2);
if (server === undefined || vsix === undefined) {
  console.error('usage: node package.mjs SERVER OUT.vsix [VSCODE_PLATFORM]');
  process.exit(2);
}

const root = import.meta.dirname;
const dist = path.join(root, 'dist');
fs.rmSync(dist, { recursive: true, force: true });

const shared = { absWorkingDir: root, outdir: dist, bundle: true, minify: true, target: 'es2022' };
await build({ ...shared, entryPoints: ['src/webview/panel.ts', 'src/webview/panel.css'] });
const { metafile } = await build({
  ...shared,
  entryPoints: ['src/extension.ts'],
  platform: 'node',
  external: ['vscode'],
  metafile: true,
});

const bundledServer = path.join(
  dist,
  platform.startsWith('win32') ? 'amdhsa-lsp.exe' : 'amdhsa-lsp',
);
fs.copyFileSync(server, bundledServer);
fs.chmodSync(bundledServer, 0o755);

const licences = ['LICENSE-MIT', 'LICENSE-APACHE'].map((name) =>
  fs.readFileSync(path.join(root, '..', name), 'utf8'),
);
const terms =
  'You may use this extension under either of the two licences below. dist/NOTICES.txt has those of its parts.';
fs.writeFileSync(path.join(root, 'LICENSE.txt'), [terms, ...licences].join('\n\n'));
const bundledFiles = Object.keys(metafile.inputs).map((file) => path.join(root, file));
fs.writeFileSync(path.join(dist, 'NOTICES.txt'), notices(bundledFiles, platform));

await createVSIX({
  cwd: root,
  packagePath: path.resolve(vsix),
  target: platform,
  dependencies: false,
  allowMissingRepository: true,
});
