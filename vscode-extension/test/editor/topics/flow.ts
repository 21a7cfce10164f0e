// A missing wait, what a wait completes, the writes that reach a register, and the chart of live VGPRs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { blend, eventually, fixturePath } from '../support';
import type { Workbench } from '../workbench';

export function testFlow(workbench: Workbench): void {
  const axpy = fs.readFileSync(fixturePath('short-wait.s'), 'utf8');
  const part = workbench.inPanel.bind(workbench);

  workbench.test('a wait that falls short is reported, explained and tightened', async () => {
    await workbench.open('one/short-wait.s', axpy);
    await workbench.expectProblems('v_fmac_f32 v2, s8, v1');
    await workbench.lens(/3 used, 8 allocated/).waitFor();
    await workbench.select('s_wait|cnt vmcnt(1)');
    await workbench.showHover(/Completes.*v1.*line 12.*Leaves in flight.*v2.*line 13/s);
    await workbench.screenshot('wait-hover');
    await workbench.page.keyboard.press('Escape');
    await workbench.command('editor.action.marker.next');
    await workbench.page.locator('.marker-widget', { hasText: 'this leaves 1' }).waitFor();
    await workbench.screenshot('missing-wait');
    await workbench.page.keyboard.press('Escape');
    await workbench.focusAction('Make the wait above leave 0');
    await workbench.page.keyboard.press('Enter');
    await workbench.expectProblems();
    assert.match(await workbench.text(), /s_waitcnt vmcnt\(0\)\n {2}v_fmac/);
  });

  workbench.test('definition on a register leads to the write that reaches it', async () => {
    await workbench.open('one/reaching.s', axpy);
    await workbench.select('s8, v|1');
    await eventually(async () => {
      await workbench.command('editor.action.revealDefinition');
      assert.match(await workbench.cursorLine(), /global_load_dword v1/);
    });
  });

  workbench.test('the peak of live VGPRs is a click from its line', async () => {
    await workbench.open('one/peak.s', axpy);
    await workbench.command('amdhsa.showKernelPanel');
    await part('.register-use', 'VGPRs: 3 used of 8 allocated').waitFor();
    await part('#live-peak', 'Peak: 3 live VGPRs on line 13').click();
    await workbench.expectCursorOn(/global_load_dword v2/);
    await part('.columns div').first().click();
    await workbench.expectCursorOn(/s_load_dwordx4/);
    await workbench.screenshot('live-vgprs');
  });

  workbench.test('one action sets the register counts from the code', async () => {
    await workbench.open('one/counts.s', blend());
    await workbench.lens(/88 VGPRs \(2 used\)/).waitFor();
    await workbench.select('.amdhsa_next_free_vgpr 8|8');
    await workbench.focusAction('Set the register counts from the code');
    await workbench.page.keyboard.press('Enter');
    await eventually(async () => {
      assert.match(await workbench.text(), /next_free_vgpr 2\n[^]*\.vgpr_count: 2\n/);
    });
  });
}
