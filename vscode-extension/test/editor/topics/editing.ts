// Diagnostics, completion, hover, fixes, rename and new kernels, as the user meets them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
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

  for (const kind of ['file', 'untitled document']) {
    workbench.test(`the first offer in an empty ${kind} is a kernel that links`, async () => {
      if (kind === 'file') {
        await workbench.open('one/from-nothing.s', '');
      } else {
        await workbench.call(async ({ window, workspace }) => {
          await window.showTextDocument(await workspace.openTextDocument({ language: 'amdgpu' }));
        });
      }
      await workbench.suggest('kernel for gfx942');
      await workbench.screenshot('empty-file');
      await keyboard().press('Enter');
      await workbench.expectLanguage('amdgpu');
      await keyboard().type('first');
      await eventually(async () => {
        assert.match(await workbench.text(), /^first:[^]*\.amdhsa_kernel first$[^]*first\.kd/m);
      });
      await workbench.lens(/waves/).waitFor();
      const object = workbench.write('first.o', assemble(await workbench.text(), 'gfx942'));
      execFileSync('ld.lld-22', ['-shared', '--no-undefined', object, '-o', `${object}.co`]);
    });
  }

  workbench.test('the list of completions outlasts the first directive', async () => {
    await workbench.open('one/first-directive.s', '.text\n');
    await workbench.select('.text\n|');
    await keyboard().type('.amd');
    await workbench.suggest('.amd');
    await keyboard().type('gcn_ta', { delay: 200 });
    await workbench.acceptSuggestion('.amdgcn_target');
    await keyboard().press('Escape');
    await workbench.select('|.text');
    await workbench.expectLanguage('amdgpu');
  });

  workbench.test('each action runs from the palette, or says where it applies', async () => {
    const [descriptor = ''] = /^\.amdhsa_kernel[^]*\.end_amdhsa_kernel\n/m.exec(blend()) ?? [];
    const [block = ''] = /^\.amdgpu_metadata[^]*/m.exec(blend()) ?? [];
    const overlapping = blend(['.offset: 8\n', '.offset: 4\n']);
    const v2 = '.amd_amdgpu_hsa_metadata\nVersion: [ 1, 0 ]\n.end_amd_amdgpu_hsa_metadata\n';
    const cases: [string, string, string, RegExp][] = [
      [
        'Lay Out Arguments',
        blend(['.offset: 16\n', '.offset: 20\n']),
        '.name: |gain',
        /gain\s+\.offset: 16/,
      ],
      [
        'Write the Missing Metadata Entry',
        blend([block, '']),
        '.amdhsa_kernel |blend',
        /\.symbol: blend\.kd/,
      ],
      [
        'Write the Missing Descriptor',
        blend([descriptor, '']),
        '.symbol: |blend',
        /\.amdhsa_kernel blend/,
      ],
      ['Write a C Struct', blend(), '.name: |gain', /struct/],
      [
        'Upgrade to Code Object V5',
        `.hsa_code_object_isa 9,0,6,"AMD","AMDGPU"\n${v2}`,
        '|Version',
        /amdhsa\.version/,
      ],
      [
        'Respell the File',
        blend(['s_endpgm', 's_wait_kmcnt 0\n  s_endpgm']),
        '|.text',
        /lgkmcnt\(0\)\n {2}s_endpgm/,
      ],
      ['Set the Register Counts', blend(), '.vgpr_count: |88', /next_free_vgpr (?!88)/],
      ['Allow This Rule', overlapping, '.offset: |4\n', /allow\(arg-overlap\)/],
      ['Apply All Safe Fixes', blend(['blend.kd', 'blend']), '|.text', /blend\.kd/],
    ];
    for (const [title, source, cursor, result] of cases) {
      await workbench.open(`one/${title}.s`, source);
      await workbench.expectLanguage('amdgpu');
      await workbench.select(cursor);
      await workbench.palette(`AMDHSA: ${title}`);
      await eventually(async () => {
        assert.match(await workbench.text(), result, title);
      });
    }
    await workbench.palette('AMDHSA: Apply All Safe Fixes');
    await workbench.notification('No problem in this file has a safe fix').waitFor();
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
