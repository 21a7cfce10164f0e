// What the tests of every editor share.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The tests run from their bundles in `out/editor`. */
export const EXTENSION_ROOT = path.join(__dirname, '..', '..');

export const PATIENCE_MS = 120_000;

export function fixturePath(name: string): string {
  return path.join(EXTENSION_ROOT, 'test', 'fixtures', name);
}

/** A sound kernel, with each `[from, to]` replaced once. */
export function blend(...changes: [string, string][]): string {
  return changes.reduce(
    (text, [from, to]) => {
      assert.ok(text.includes(from), `the fixture has no "${from}"`);
      return text.replace(from, () => to);
    },
    fs.readFileSync(fixturePath('blend.s'), 'utf8'),
  );
}

/** Throws if LLVM rejects the source. */
export function assemble(source: string, processor: string): Buffer {
  const flags = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${processor}`, '-filetype=obj'];
  return execFileSync('llvm-mc-22', flags, { input: source });
}

export function builtFile(variable: 'AMDHSA_SERVER' | 'AMDHSA_VSIX'): string {
  const file = process.env[variable];
  assert.ok(file, `${variable} is not set: run these tests with "scripts/test editors"`);
  return file;
}

export function which(program: string): string {
  const folders = process.env.PATH?.split(path.delimiter) ?? [];
  const found = folders.map((folder) => path.join(folder, program)).find(fs.existsSync);
  assert.ok(found, `${program} is not on PATH`);
  return found;
}

/** Repeats `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(200);
  }
}
