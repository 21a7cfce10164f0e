// Builds a platform .vsix around a server binary.
// Usage: node package.mjs SERVER OUT.vsix [VSCODE_PLATFORM]
import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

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

for (const licence of ['LICENSE-MIT', 'LICENSE-APACHE']) {
  fs.copyFileSync(path.join(root, '..', licence), path.join(dist, licence));
}
fs.writeFileSync(path.join(dist, 'NOTICES.txt'), notices(Object.keys(metafile.inputs)));

await createVSIX({
  cwd: root,
  packagePath: path.resolve(vsix),
  target: platform,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/**
 * The licence texts of the npm packages in the bundle, which must travel with it.
 * @param {string[]} bundledFiles
 */
function notices(bundledFiles) {
  const packages = new Set(
    bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  return [...packages]
    .flatMap((folder) =>
      fs
        .readdirSync(path.join(root, folder))
        .filter((file) => /^licen[cs]e/i.test(file))
        .map((file) => {
          const text = fs.readFileSync(path.join(root, folder, file), 'utf8');
          return `${path.basename(folder)}\n\n${text}`;
        }),
    )
    .join('\n\n');
}
