// The licence texts of what the .vsix holds of others' code, which must travel with it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** @typedef {{ title: string, folder: string }} Component */
/** @typedef {{ id: string, name: string, version: string, license: string | null, source: string | null, manifest_path: string }} Crate */
/** @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Resolved */

/** @type {Record<string, string | undefined>} */
const RUST_TARGETS = {
  'linux-x64': 'x86_64-unknown-linux-musl',
  'linux-arm64': 'aarch64-unknown-linux-musl',
  'darwin-x64': 'x86_64-apple-darwin',
  'darwin-arm64': 'aarch64-apple-darwin',
  'win32-x64': 'x86_64-pc-windows-msvc',
};

/**
 * @param {string[]} bundledFiles absolute paths of the files in the extension's bundle
 * @param {string} platform as VS Code names it
 */
export function notices(bundledFiles, platform) {
  const components = [...npmPackages(bundledFiles), ...crates(platform)];
  /** @type {Map<string, string[]>} */
  const titlesByText = new Map();
  for (const { title, folder } of components) {
    for (const text of licenceTexts(folder)) {
      titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
    }
  }
  const list = `This extension and its server contain:\n\n${components.map(({ title }) => title).join('\n')}`;
  const texts = [...titlesByText].map(([text, titles]) => `${titles.join('\n')}\n\n${text}`);
  return [list, ...texts].join(`\n\n${'='.repeat(80)}\n\n`);
}

/**
 * @param {string[]} bundledFiles
 * @returns {Component[]}
 */
function npmPackages(bundledFiles) {
  const folderOf = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;
  const folders = new Set(bundledFiles.flatMap((file) => folderOf.exec(file) ?? []));
  return [...folders].map((folder) => ({ title: path.basename(folder), folder }));
}

/**
 * Those from a registry that the server is built from, without the ones for its tests.
 * @param {string} platform
 * @returns {Component[]}
 */
function crates(platform) {
  const target = RUST_TARGETS[platform];
  const filter = target ? ['--filter-platform', target] : [];
  const output = execFileSync('cargo', ['metadata', '--locked', '--format-version=1', ...filter], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  /** @type {unknown} */
  const metadata = JSON.parse(output);
  const { packages, resolve } =
    /** @type {{ packages: Crate[], resolve: { nodes: Resolved[] } }} */ (metadata);
  const used = new Set(packages.filter(({ name }) => name === 'amdhsa-lsp').map(({ id }) => id));
  for (const id of used) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) used.add(pkg);
    }
  }
  return packages
    .filter(({ id, source }) => used.has(id) && source !== null)
    .map(({ name, version, license, manifest_path }) => ({
      title: `${name} ${version} (${license ?? 'see its text'})`,
      folder: path.dirname(manifest_path),
    }));
}

/** @param {string} folder */
function licenceTexts(folder) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(
      (entry) => entry.isFile() && /^((un)?licen[cs]e|copy(ing|right)|notice)/i.test(entry.name),
    )
    .map(({ name }) => fs.readFileSync(path.join(folder, name), 'utf8').trim());
}
