// When the server starts, which files it and the colouring attach to, and how it restarts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { blend, builtFile, eventually } from '../support';
import type { Workbench } from '../workbench';

const MISSPELT = blend(['by_value', 'by_valu']);

export function testStartup(workbench: Workbench): void {
  workbench.test('the server starts only once an assembly file is open', async () => {
    await workbench.open('one/notes.txt', 'nothing');
    await workbench.open('one/package.json', '{}');
    await workbench.call(async ({ extensions }) => {
      await extensions.getExtension('amdhsa-lsp.amdhsa-lsp')?.activate();
    });
    // A server that had started by now would be the bundled one, and first in the log.
    fs.symlinkSync(builtFile('AMDHSA_SERVER'), `${workbench.home}/one/own-server`);
    await workbench.configure('amdhsa.server.path', '${workspaceFolder}/own-server');
    await workbench.open('one/first.s', MISSPELT);
    await workbench.expectProblems('by_valu');
    await workbench.expectLog(/^.*Starting amdhsa-lsp \d.* from .*own-server/);

    await workbench.configure('amdhsa.server.path', undefined);
    await workbench.expectLog(/Starting amdhsa-lsp \d.* from .*extensions.*dist/);
  });

  workbench.test(
    'AMDGPU assembly gets our language, and other assembly is left alone',
    async () => {
      await workbench.open('one/x86.s', '.text\nmain:\n  ret\n');
      await workbench.open('one/größe [1].S', MISSPELT.replaceAll('\n', '\r\n'));
      await workbench.expectProblems('by_valu');
      await workbench.expectLanguage('amdgpu');

      await workbench.open('one/x86.s', '.text\nmain:\n  ret\n');
      await workbench.expectLanguage('plaintext');
      assert.deepEqual(await workbench.problems(), []);
      await workbench.type('|.text', '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n');
      await workbench.expectLanguage('amdgpu');
    },
  );

  workbench.test('an include of macros alone gets our language from a closed user', async () => {
    workbench.write('one/macros/user.s', `.include "macros.inc"\n${blend()}`);
    await workbench.open('one/macros/macros.inc', '.macro pause\n  s_nop 0\n.endm\n');
    await workbench.expectLanguage('amdgpu');
  });

  workbench.test('half of a surrogate pair does not end the server', async () => {
    await workbench.open('one/half.s', blend());
    await workbench.call(async ({ window, Position }) => {
      await window.activeTextEditor?.edit((edit) => {
        edit.insert(new Position(0, 0), '; \ud83d\n');
      });
    });
    await workbench.type('«by_value»', 'by_valu');
    await workbench.expectProblems('by_valu');
    assert.doesNotMatch(workbench.log(), /stopping, since/);
  });

  workbench.test(
    'a file that another extension owns is checked, and its block coloured',
    async () => {
      await workbench.open('one/owned.asm', MISSPELT);
      await workbench.expectProblems('by_valu');
      await workbench.expectLanguage('other-asm');

      await workbench.select('|.wavefront_size');
      // Only the injected grammar makes a number a token of its own.
      await workbench.page
        .locator('.view-line > span > span', { hasText: /^64$/ })
        .first()
        .waitFor();
    },
  );

  workbench.test('standalone YAML and JSON, and pasted text, are checked', async () => {
    await workbench.open('one/note.yaml', 'amdhsa.version: [1, two]\namdhsa.kernels: []\n');
    await workbench.expectProblems('two');
    await workbench.open('one/note.json', '{"amdhsa.version": [1, "two"], "amdhsa.kernels": []}');
    await workbench.expectProblems('"two"');

    await workbench.command('workbench.action.files.newUntitledFile');
    await workbench.call(async ({ window, Position }, text) => {
      await window.activeTextEditor?.edit((edit) => {
        edit.insert(new Position(0, 0), text);
      });
    }, MISSPELT);
    await workbench.expectProblems('by_valu');
  });

  workbench.test('a wrong server path says what to do, and mending it restarts', async () => {
    await workbench.open('one/restart.s', MISSPELT);
    await workbench.expectProblems('by_valu');
    await workbench.configure('amdhsa.server.path', '/missing/amdhsa-lsp');
    await workbench.notification(/it was not found.*clear it to use the bundled server/).waitFor();
    await workbench.expectProblems();

    await workbench.configure('amdhsa.server.path', undefined);
    await workbench.expectProblems('by_valu');
  });

  workbench.test('the restart command starts a new server', async () => {
    const starts = () => workbench.log().split('Starting amdhsa-lsp').length;
    await workbench.open('one/restart.s', MISSPELT);
    await workbench.expectProblems('by_valu');
    const before = starts();
    await workbench.command('amdhsa.restartServer');
    await eventually(() => {
      assert.ok(starts() > before);
    });
    await workbench.expectProblems('by_valu');
  });
}
