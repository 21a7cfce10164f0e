// Headless Neovim, configured by the very lines in the manual.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { blend, builtFile, EXTENSION_ROOT } from './support';

test('Neovim gets a diagnostic, its fix, hover, completion and rename', (context) => {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'amdhsa-'));
  context.after(() => {
    fs.rmSync(home, { recursive: true, force: true });
  });
  const manual = fs.readFileSync(path.join(EXTENSION_ROOT, '../docs/editors.md'), 'utf8');
  const setup = /```lua\n([^]*?)```/.exec(manual)?.[1];
  assert.ok(setup, 'the manual has no Neovim set-up');
  fs.writeFileSync(path.join(home, 'init.lua'), setup);
  // Neovim counts columns in bytes, so the fault follows characters that take several.
  const source = blend([
    'width, .offset: 48, .size: 4, .value_kind: by_value',
    'größe𝑥, .offset: 48, .size: 4, .value_kind: by_valu',
  ]);
  fs.writeFileSync(path.join(home, 'blend.s'), `.macro nothing\n.endm\n${source}`);

  const script = path.join(EXTENSION_ROOT, 'test/editor/neovim.lua');
  const PATH = [path.dirname(builtFile('AMDHSA_SERVER')), process.env.PATH].join(path.delimiter);
  const output = execFileSync(
    'nvim',
    ['--headless', '-n', '-u', 'init.lua', '-l', script, 'blend.s'],
    {
      cwd: home,
      env: { HOME: home, PATH },
      encoding: 'utf8',
    },
  );
  assert.equal(output, 'diagnostic\nquick fix\nhover\ncompletion\nindentation\nrename\n');
});
