// Diagnostics, completion, hover, fixes, rename and new kernels, as the user meets them.
import assert from 'node:assert/strict';
import { assemble, blend, eventually } from '../support';
import type { Workbench } from '../workbench';

export function testEditing(workbench: Workbench): void {
  const keyboard = () => workbench.page.keyboard;

  workbench.test('a diagnostic appears and clears with an edit', async () => {
    await workbench.open('one/edit.s', blend());
    await workbench.type('«global_buffer»', 'global_bufer');
    const [problem] = await workbench.expectProblems('global_bufer');
    assert.equal(problem?.severity, 'error');
    assert.match(problem.message, /global_buffer/);
    await workbench.page.locator('.squiggly-error').waitFor();

    await workbench.type('global_buf|er', 'f');
    await workbench.expectProblems();
  });

  workbench.test('value kinds and address spaces complete', async () => {
    await workbench.open('one/complete.s', blend());
    await workbench.type('.value_kind: «global_buffer»', '');
    await eventually(async () => {
      assert.ok((await workbench.completions()).includes('dynamic_shared_pointer'));
    });
    await keyboard().type('dynamic_sh');
    await workbench.acceptSuggestion('dynamic_shared_pointer');
    assert.equal(await workbench.cursorLine(), '        .value_kind: dynamic_shared_pointer');

    await workbench.type('.address_space: «global»', '');
    const spaces = ['constant', 'generic', 'global', 'local', 'private', 'region'];
    await eventually(async () => {
      assert.deepEqual((await workbench.completions()).sort(), spaces);
    });
  });

  workbench.test('a key completes from its first letters', async () => {
    await workbench.open('one/key.s', blend());
    await workbench.type('«.address_space: global»', '');
    await keyboard().type('.addr');
    await workbench.acceptSuggestion('.address_space');
    assert.match(await workbench.cursorLine(), /^ {8}\.address_space: /);
  });

  workbench.test('a new line of metadata gets spaces, though the code has tabs', async () => {
    const [code = '', metadata = ''] = blend().split(/(?=\.amdgpu_metadata)/);
    const tabbed = code
      .replace(/^ {2}/gm, '\t')
      .replace('\ts_endpgm', `${'\ts_nop 0\n'.repeat(50)}$&`);
    await workbench.open('one/tabs.s', tabbed + metadata);
    await workbench.expectLanguage('amdgpu');
    await workbench.select('.size: 8|');
    await keyboard().press('Enter');
    await workbench.expectCursorOn(/^ {8}$/);
  });

  workbench.test('.size has a hover', async () => {
    await workbench.open('one/hover.s', blend());
    await workbench.select('.si|ze: 8');
    await eventually(async () => {
      assert.match(await workbench.hover(), /\.size[^]*bytes/);
    });
    await workbench.showHover('bytes');
    await workbench.screenshot('hover');
  });

  workbench.test('a quick fix mends a misspelt value', async () => {
    await workbench.open('one/fix.s', blend(['global_buffer', 'global_bufer']));
    await workbench.expectProblems('global_bufer');
    await workbench.select('global_|bufer');
    await workbench.focusAction('global_buffer');
    await workbench.screenshot('quick-fix');
    await keyboard().press('Enter');
    await workbench.expectProblems();
    assert.equal(await workbench.text(), blend());
  });

  workbench.test('laying out the arguments moves a new one and the loads behind it', async () => {
    const added = '      - { .name: extra, .offset: 16, .size: 8, .value_kind: by_value }\n';
    const gain = '      - .name: gain\n';
    await workbench.open('one/layout.s', blend([gain, added + gain]));
    await workbench.expectProblems('16');
    await workbench.select('.name: ex|tra');
    await workbench.focusAction('Lay out arguments, with `extra`');
    await keyboard().press('Enter');
    await workbench.expectProblems();
    assert.match(await workbench.text(), /s_load_dword s8, s\[0:1\], 0x18[^]*gain\s+\.offset: 24/);
  });

  workbench.test('saving applies the safe fixes, as the manual sets it up', async () => {
    await workbench.configure('editor.codeActionsOnSave', { 'source.fixAll.amdhsa': 'explicit' });
    await workbench.open('one/save.s', blend());
    await workbench.type('.symbol: blend«.kd»', '');
    await workbench.expectProblems('blend');
    await workbench.command('workbench.action.files.save');
    await workbench.expectProblems();
    assert.equal(await workbench.text(), blend());
    await workbench.configure('editor.codeActionsOnSave', undefined);
  });

  workbench.test('several mistakes show at once, each on its own token', async () => {
    const mistakes = blend(
      ['.offset: 8\n', '.offset: 4\n'],
      ['16\n        .value_kind: by_value', '16\n        .value_kind: by_val'],
      ['.symbol: blend.kd', '.symbol: blend'],
    );
    await workbench.open('two/blend.s', mistakes);
    await workbench.command('workbench.actions.view.problems');
    await workbench.select('by_|val\n');
    await workbench.expectProblems('blend', '4', 'by_val');
    await workbench.showHover(/by_value.*Quick Fix/s);
    await workbench.screenshot('diagnostics');
  });

  workbench.test('rename changes the label, the descriptor and the metadata', async () => {
    await workbench.open('one/rename.s', blend());
    await workbench.select('.name: bl|end');
    await keyboard().press('F2');
    await workbench.page.locator('input.rename-input:focus').fill('mix');
    await keyboard().press('Enter');
    await eventually(async () => {
      assert.equal(await workbench.text(), blend().replace(/\bblend\b/g, 'mix'));
    });
  });

  workbench.test('a new kernel assembles, after a bad signature is mended', async () => {
    await workbench.open('one/new.s', '');
    await workbench.palette('AMDHSA: New Kernel from Signature');
    await workbench.answer('signature', 'scale(flaot x)');
    await workbench.pick('gfx1100');
    await workbench.answer('flaot', 'scale(float* x)');
    await eventually(async () => {
      assert.match(await workbench.text(), /\.amdhsa_kernel scale/);
    });
    assemble(await workbench.text(), 'gfx1100');
  });
}
