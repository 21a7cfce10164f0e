// The read-only editor for code objects, and their disassembly.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { assemble, blend, eventually, fixturePath } from '../support';
import type { Workbench } from '../workbench';

export function testCodeObjects(workbench: Workbench): void {
  const part = workbench.inPanel.bind(workbench);

  workbench.test('a .hsaco shows the panel, and a read-only disassembly', async () => {
    await workbench.open('one/pair.hsaco', compile('gfx942'));
    await part('h1', 'fill').waitFor();
    await workbench.page.locator('.tab', { hasText: 'pair.hsaco.amdgpu.s' }).waitFor();

    await part('.chart').waitFor();
    await part('#kernel-choice').selectOption('copy');
    await part('button.piece', 'from').click();
    await workbench.expectLanguage('amdgpu');
    await part('tr.current', 'from').waitFor();
    await workbench.select('.name: |cells');
    await part('tr.current', 'cells').waitFor();

    await workbench.select('|copy:');
    await part('h1', 'copy').waitFor();
    await workbench.select('|fill:');
    await workbench.lens(/waves/).click();
    await part('h1', 'fill').waitFor();
    assert.equal(await workbench.page.locator('.tab').count(), 2);

    await workbench.select('global_st|ore');
    await workbench.showHover('global memory');
    await workbench.screenshot('code-object');
    const before = await workbench.text();
    await workbench.page.keyboard.type('x');
    await workbench.page
      .locator('.monaco-editor-overlaymessage', { hasText: 'read-only' })
      .waitFor();
    assert.equal(await workbench.text(), before);
  });

  workbench.test('a .co shows its diagnostics, and follows a rebuild', async () => {
    const faulty = blend(['.offset: 8\n', '.offset: 4\n'], ['  s_waitcnt vmcnt(0)\n', '']);
    await workbench.open('one/built [1].co', assemble(faulty, 'gfx942'));
    await part('.piece.overlap').waitFor();
    await part('#kernel-name').click();
    await workbench.expectProblems('v_mul_f32_e32 v1, s8, v1', '4');

    workbench.write('one/built [1].co', assemble(blend(), 'gfx942'));
    await part('.piece.overlap').waitFor({ state: 'detached' });
    await workbench.expectProblems();
  });

  workbench.test('a bundle offers each of its code objects', async () => {
    const processors = ['gfx942', 'gfx1100'];
    const inputs = processors.map((it) => `--input=${workbench.write(`${it}.o`, compile(it))}`);
    const targets = processors.map((it) => `hipv4-amdgcn-amd-amdhsa--${it}`).join();
    const flags = ['--type=o', '--compress', `--targets=host-x86_64-unknown-linux-gnu-,${targets}`];
    const files = [`--input=${workbench.write('host.o', '')}`, ...inputs, '--output=-'];
    await workbench.open(
      'one/bundle.co',
      execFileSync('clang-offload-bundler-22', [...flags, ...files]),
    );
    await part('.badge', 'gfx942').waitFor();
    await part('#kernel-choice').selectOption('copy');
    await part('h1', 'copy').waitFor();

    await part('#object-choice').selectOption({ index: 1 });
    await part('.badge', 'gfx1100').waitFor();
    await part('button.piece', 'from').click();
    await eventually(async () => {
      assert.match(await workbench.text(), /amdhsa\.target: .*gfx1100/);
      assert.equal(
        await workbench.page.locator('.tab', { hasText: 'bundle.co.amdgpu.s' }).count(),
        1,
      );
    });
    await workbench.select('.si|ze:');
    await eventually(async () => {
      assert.match(await workbench.hover(), /bytes/);
    });
    await workbench.screenshot('bundle');
  });

  workbench.test(
    'a second code object adds no column, and each takes its disassembly along',
    async () => {
      const expectTabs = (...groups: string[][]) =>
        eventually(async () => {
          const labels = await workbench.call(({ window }) =>
            window.tabGroups.all.map(({ tabs }) => tabs.map(({ label }) => label).sort()),
          );
          assert.deepEqual(labels, groups);
        });
      const object = assemble(blend(), 'gfx942');
      await workbench.open('one/a.co', object);
      await expectTabs(['a.co'], ['a.co.amdgpu.s']);
      await workbench.command('workbench.action.focusSecondEditorGroup');
      await workbench.open('one/b.co', object);
      await expectTabs(['a.co', 'b.co.amdgpu.s'], ['a.co.amdgpu.s', 'b.co']);
      await workbench.command('workbench.action.closeActiveEditor');
      await expectTabs(['a.co'], ['a.co.amdgpu.s']);
    },
  );

  workbench.test('a damaged code object gives a message', async () => {
    await workbench.open('one/cut.co', assemble(blend(), 'gfx942').subarray(0, 100));
    await part('.message', /ELF/).waitFor();
  });

  workbench.test('a binary of another name opens on request', async () => {
    const object = workbench.write('one/blend.o', assemble(blend(), 'gfx942'));
    await workbench.call(async ({ commands, Uri }, file) => {
      await commands.executeCommand('amdhsa.openCodeObject', Uri.file(file));
    }, object);
    await part('h1', 'blend').waitFor();
  });
}

/** A linked code object with the kernels `fill` and `copy`. */
function compile(processor: string): Buffer {
  const flags = `-target amdgcn-amd-amdhsa -mcpu=${processor} -nogpulib -O2 -cl-kernel-arg-info -o -`;
  return execFileSync('clang-22', [...flags.split(' '), fixturePath('pair.cl')]);
}
