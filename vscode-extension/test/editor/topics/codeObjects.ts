// The read-only editor for code objects, and their metadata document.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { assemble, blend, eventually, fixturePath } from '../support';
import type { Workbench } from '../workbench';

export function testCodeObjects(workbench: Workbench): void {
  const part = workbench.inPanel.bind(workbench);

  workbench.test('a .hsaco shows the panel, and read-only YAML with hover', async () => {
    const flags = '-target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -cl-kernel-arg-info -o -';
    const compiled = execFileSync('clang-22', [...flags.split(' '), fixturePath('pair.cl')]);
    await workbench.open('one/pair.hsaco', compiled);
    await part('h1', 'fill').waitFor();
    await workbench.page.locator('.tab', { hasText: 'pair.hsaco (metadata)' }).waitFor();

    await part('select').selectOption('copy');
    await part('button.piece', 'from').click();
    await workbench.expectLanguage('yaml');
    await part('tr.current', 'from').waitFor();
    await workbench.select('.name: |cells');
    await part('tr.current', 'cells').waitFor();

    await workbench.select('.si|ze:');
    await eventually(async () => {
      assert.match(await workbench.hover(), /bytes/);
    });
    await workbench.screenshot('code-object');
    const before = await workbench.text();
    await workbench.page.keyboard.type('x');
    await workbench.page
      .locator('.monaco-editor-overlaymessage', { hasText: 'read-only' })
      .waitFor();
    assert.equal(await workbench.text(), before);
  });

  workbench.test('a .co shows its diagnostics, and follows a rebuild', async () => {
    const overlapping = assemble(blend(['.offset: 8\n', '.offset: 4\n']), 'gfx942');
    await workbench.open('one/built [1].co', overlapping);
    await part('.piece.overlap').waitFor();
    await part('#kernel-name').click();
    await workbench.expectProblems('4');

    workbench.write('one/built [1].co', assemble(blend(), 'gfx942'));
    await part('.piece.overlap').waitFor({ state: 'detached' });
    await workbench.expectProblems();
  });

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
