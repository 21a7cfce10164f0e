// Help with instructions and registers, and a kernel's move to another generation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assemble, eventually, fixturePath } from '../support';
import type { Workbench } from '../workbench';

const AXPY = fs.readFileSync(fixturePath('axpy.s'), 'utf8');

export function testInstructions(workbench: Workbench): void {
  const keyboard = () => workbench.page.keyboard;

  workbench.test('a gfx942 kernel moves to gfx1201 by its fixes alone, and assembles', async () => {
    const fix = async (marked: string, title: string) => {
      const before = await workbench.text();
      await workbench.select(marked);
      await workbench.focusAction(title);
      await workbench.screenshot(`retarget-${title.replace(/\W+/g, '-')}`);
      await keyboard().press('Enter');
      await eventually(async () => {
        assert.notEqual(await workbench.text(), before);
      });
    };
    await workbench.open('one/axpy.s', AXPY);
    await workbench.lens(/waves/).waitFor();
    await workbench.type('--«gfx942»"', 'gfx1201');
    await workbench.page.locator('.squiggly-error').first().waitFor();

    await fix('|s_barrier', 'Respell the whole file');
    await fix('s10, |s2', 'ttmp9');
    for (const directive of ['accum_offset', 'ieee_mode', 'dx10_clamp']) {
      await fix(`|.amdhsa_${directive}`, 'Remove');
    }
    await fix('target: |amdgcn', '--gfx1201');
    await fix('.wavefront_size: |64', '`.wavefront_size` to 32');
    await workbench.expectProblems();
    assemble(await workbench.text(), 'gfx1201');
  });

  workbench.test('an instruction, a register and a macro call each have a hover', async () => {
    await workbench.configure('amdhsa.registerHints', true);
    await workbench.open('one/hovers.s', AXPY);
    await workbench.lens(/waves/).waitFor();
    for (const [name, marked, shown] of [
      ['instruction', 'global_|load_dword', /for each lane.*On gfx942/s],
      ['register', 'v3, |v[v_value+1]', /v\[v_value\+1\] = v5/],
      ['macro', 'com|bine v_value', /Expands to.*v_fmac_f32/s],
    ] as const) {
      await workbench.select(marked);
      await workbench.showHover(shown);
      await workbench.screenshot(`hover-${name}`);
    }
    await workbench.page.locator('.view-line', { hasText: /=\sv5/ }).first().waitFor();
    await workbench.configure('amdhsa.registerHints', undefined);
  });

  workbench.test('a line completes from its mnemonic to its modifier', async () => {
    await workbench.open('one/typed.s', AXPY);
    await workbench.lens(/waves/).waitFor();
    await workbench.type('«s_barrier»', 'ds_read2_b3');
    await workbench.suggest('ds_read2_b32');
    await keyboard().press('Enter');
    await keyboard().type(' v[6:7], v[v_ind');
    await workbench.page.locator('.parameter-hints-widget .active', { hasText: 'vaddr' }).waitFor();
    await workbench.suggest('v_index');
    await workbench.screenshot('operand');
    await keyboard().press('Enter');
    await keyboard().type('] offset1');
    await workbench.suggest('offset1');
    await keyboard().press('Enter');
    await keyboard().type('4');
    await workbench.expectCursorOn(/^ {2}ds_read2_b32 v\[6:7\], v\[v_index\] offset1:4$/);
  });

  workbench.test('with no processor named, the lens says which fit', async () => {
    await workbench.open('one/unnamed.s', AXPY.replace(/^.*--gfx942.*\n/gm, ''));
    await workbench.lens(/Fits gfx942 to gfx950/).click();
    await workbench.page.locator('.quick-input-list', { hasText: 'fit this file' }).waitFor();
    await workbench.screenshot('processors');
  });
}
