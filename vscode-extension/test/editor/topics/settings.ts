// Settings, configuration files and includes reach the server when they change.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { blend, eventually } from '../support';
import type { Workbench } from '../workbench';

/** Names no processor, and uses a directive that gfx942 has and gfx900 lacks. */
const WITHOUT_TARGET = blend(
  ['.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n', ''],
  ['amdhsa.target: amdgcn-amd-amdhsa--gfx942\n', ''],
);

export function testSettings(workbench: Workbench): void {
  const expectErrors = (...texts: string[]) =>
    eventually(async () => {
      const errors = (await workbench.problems()).filter(({ severity }) => severity === 'error');
      assert.deepEqual(
        errors.map(({ text }) => text),
        texts,
      );
    });

  workbench.test('each workspace folder has its own settings', async () => {
    // The misspelling shows that the file has been checked.
    const source = WITHOUT_TARGET.replace('by_value', 'by_valu');
    await workbench.configure('amdhsa.mcpu', 'gfx942', 0);
    await workbench.open('two/folder.s', source);
    await expectErrors('by_valu');
    await workbench.configure('amdhsa.mcpu', 'gfx900', 1);
    await expectErrors('.amdhsa_accum_offset', 'by_valu');
    await workbench.open('one/folder.s', source);
    await expectErrors('by_valu');
    for (const folder of [0, 1]) await workbench.configure('amdhsa.mcpu', undefined, folder);
  });

  workbench.test('.amdhsa-lsp.yaml applies when it changes on disk, and settings win', async () => {
    await workbench.open('one/configured/k.s', WITHOUT_TARGET);
    workbench.write('one/configured/.amdhsa-lsp.yaml', 'mcpu: gfx900\n');
    await expectErrors('.amdhsa_accum_offset');
    workbench.write('one/configured/.amdhsa-lsp.yaml', 'mcpu: gfx942\n');
    await expectErrors();
    await workbench.configure('amdhsa.mcpu', 'gfx900');
    await expectErrors('.amdhsa_accum_offset');
    await workbench.configure('amdhsa.mcpu', undefined);
  });

  for (const [where, folder] of [
    ['inside', 'include'],
    ['outside', '../shared-include'],
  ]) {
    workbench.test(`an include ${where} the workspace is read again when it changes`, async () => {
      const setRegisters = (count: number) =>
        workbench.write(`two/${folder}/${where}.inc`, `.set registers, ${count}\n`);
      setRegisters(88);
      const source = blend(['next_free_vgpr 88', 'next_free_vgpr registers']);
      await workbench.open(`two/${where}.s`, `.include "${where}.inc"\n${source}`);
      await eventually(async () => {
        assert.match((await workbench.problems())[0]?.message ?? '', /\.inc/);
      });
      await workbench.configure('amdhsa.includeDirs', [`\${workspaceFolder}/${folder}`], 1);
      await workbench.expectProblems();
      setRegisters(9000);
      await expectErrors('registers');
      await workbench.configure('amdhsa.includeDirs', undefined, 1);
    });
  }

  workbench.test(
    'a missing include finds its folder, which is followed through a clean build',
    async () => {
      const build = (count: number) =>
        workbench.write('one/clean/build/gen/sizes.inc', `.set registers, ${count}\n`);
      build(88);
      workbench.write('one/clean/.amdhsa-lsp.yaml', 'llvm: 22\n');
      const source = blend(['next_free_vgpr 88', 'next_free_vgpr registers']);
      await workbench.open('one/clean/k.s', `.include "sizes.inc"\n${source}`);
      await workbench.expectProblems('sizes.inc');
      await workbench.select('siz|es.inc');
      await workbench.focusAction('build/gen');
      await workbench.page.keyboard.press('Enter');
      await workbench.expectProblems();

      fs.rmSync(`${workbench.home}/one/clean/build`, { recursive: true });
      await workbench.expectProblems('sizes.inc');
      build(9000);
      await expectErrors('registers');
    },
  );

  workbench.test('.amdhsa-lsp.yaml completes its keys', async () => {
    await workbench.open('one/completed/.amdhsa-lsp.yaml', '');
    await eventually(async () => {
      assert.ok((await workbench.completions()).includes('include-dirs'));
    });
  });

  for (const place of ['This file', 'This workspace folder']) {
    workbench.test(`the lens sets an unknown processor for "${place}"`, async () => {
      await workbench.open(`two/${place}.s`, WITHOUT_TARGET);
      await workbench.lens(/processor/i).click();
      await workbench.pick('gfx942');
      await workbench.pick(place);
      await workbench.lens(/waves/).waitFor();
      assert.equal((await workbench.text()).includes('gfx942'), place === 'This file');
      await workbench.configure('amdhsa.mcpu', undefined, 1);
    });
  }
}
