// The occupancy lens and the kernel panel.
import assert from 'node:assert/strict';
import { blend } from '../support';
import type { Workbench } from '../workbench';

export function testPanel(workbench: Workbench): void {
  const part = workbench.inPanel.bind(workbench);
  const openWithPanel = async (name: string, source: string) => {
    await workbench.open(name, source);
    await workbench.command('amdhsa.showKernelPanel');
    await part('h1').waitFor();
  };

  workbench.test('the lens gives the occupancy, and opens the panel', async () => {
    await workbench.open('one/blend.s', blend());
    await workbench.lens(/88 VGPRs.*5.*waves/).click();
    await part('.waves', '5 of 8 waves per SIMD').waitFor();
    assert.match(await part('.resource.limiting').innerText(), /VGPR/);
    const names = await part('button.piece').allTextContents();
    assert.deepEqual(names.slice(0, 4), ['src', 'dst', 'gain', 'tint']);
    assert.equal(
      await part('.piece.padding').first().getAttribute('title'),
      'bytes 20 to 31, padding',
    );
    assert.equal(await part('.piece.hidden').count(), 6);
  });

  workbench.test('the panel takes its colours from the theme', async () => {
    await openWithPanel('one/blend.s', blend());
    await workbench.select('.name: |dst');
    await part('.piece.current', 'dst').waitFor();
    const colours = new Set<string>();
    const themes = {
      light: 'Light Modern',
      'high-contrast': 'Default High Contrast',
      dark: 'Dark Modern',
    };
    for (const [kind, theme] of Object.entries(themes)) {
      await workbench.configure('workbench.colorTheme', theme);
      await part(`body.vscode-${kind}`).waitFor();
      const fill = `getComputedStyle(document.querySelector('.piece')).backgroundColor`;
      colours.add(await part('body').evaluate<string, undefined>(fill));
      await workbench.screenshot(`kernel-panel-${kind}`);
    }
    assert.ok(colours.size > 1);
  });

  workbench.test('at 250 px nothing spills out, and no name breaks inside a word', async () => {
    await openWithPanel('one/narrow.s', blend());
    await workbench.select('.name: |dst');
    await workbench.call(async ({ commands }) => {
      const groups = [{ size: 982 }, { size: 250 }];
      await commands.executeCommand('vscode.setEditorLayout', { orientation: 0, groups });
    });
    await part('th', 'Kind').waitFor({ state: 'hidden' });
    const measure = (expression: string) => part('body').evaluate<number, undefined>(expression);
    assert.ok((await measure('innerWidth')) <= 255);
    for (const [kind, theme] of [
      ['high-contrast', 'Default High Contrast'],
      ['dark', 'Dark Modern'],
    ]) {
      await workbench.configure('workbench.colorTheme', theme);
      await part(`body.vscode-${kind}`).waitFor();
      await workbench.screenshot(`kernel-panel-narrow-${kind}`);
      assert.equal(
        await measure(
          'document.documentElement.scrollWidth - document.documentElement.clientWidth',
        ),
        0,
      );
    }
    const cells = `[...document.querySelectorAll('.resource > *')]`;
    assert.equal(
      await measure(`${cells}.filter((it) => it.scrollWidth > it.clientWidth).length`),
      0,
    );
    const heights = `[...document.querySelectorAll('tbody tr')].map((row) => row.offsetHeight)`;
    assert.ok((await measure(`Math.max(...${heights}) - Math.min(...${heights})`)) < 5);
  });

  workbench.test('the panel follows edits, the cursor and the active file', async () => {
    await openWithPanel('one/follow.s', blend());
    await workbench.type('.offset: «8»\n', '4');
    await part('.piece.overlap', 'src + dst').waitFor();
    await workbench.type('.kernarg_segment_size: «82»', '78');
    await part('.piece.outside', 'group_size_y').waitFor();
    await workbench.select('.offset: |16');
    await part('tr.current', 'gain').waitFor();
    await workbench.screenshot('kernel-panel-faults');

    const [entry = ''] = /^ {2}- \.name: blend[^]*?(?=^\.\.\.)/m.exec(blend()) ?? [];
    await workbench.open(
      'one/two-kernels.s',
      blend([entry, entry + entry.replaceAll('blend', 'second')]),
    );
    await workbench.select('second|.kd');
    await part('h1', 'second').waitFor();
    await workbench.open('one/empty.s', '');
    await part('.message', 'no kernel metadata').waitFor();
  });

  workbench.test('a click or the keyboard jumps to the source', async () => {
    await openWithPanel('one/jump.s', blend());
    await part('.piece', 'tint').click();
    await workbench.expectCursorOn(/\.name: tint/);
    await part('tr', 'height').click();
    await workbench.expectCursorOn(/\.name: height/);

    await part('h2', 'Kernarg segment').click();
    for (const key of ['Tab', 'ArrowRight', 'ArrowRight']) await workbench.page.keyboard.press(key);
    await part('.piece:focus', 'gain').waitFor();
    await workbench.page.keyboard.press('Enter');
    await workbench.expectCursorOn(/\.name: gain/);
  });

  workbench.test('a hardware stage of PAL has its occupancy, and no arguments', async () => {
    const stage = '.cs: { .entry_point_symbol: main, .vgpr_count: 100, .lds_size: 4096 }';
    const target = '.amdgcn_target "amdgcn-amd-amdpal--gfx1100"';
    const block = `amdpal.pipelines:\n  - .hardware_stages:\n      ${stage}`;
    const code = `${target}\nmain:\n  s_endpgm\n`;
    await workbench.open(
      'one/pal.s',
      `${code}.amdgpu_pal_metadata\n${block}\n.end_amdgpu_pal_metadata\n`,
    );
    await workbench.lens(/\.cs: 100 VGPRs/).click();
    await part('h1', 'main (.cs)').waitFor();
    await workbench.screenshot('kernel-panel-pal');
    assert.equal(await part('.segment').count(), 0);
  });

  workbench.test('a C++ name is demangled', async () => {
    await openWithPanel('one/mangled.s', blend().replace(/\bblend\b/g, '_Z5blendIfEvPT_'));
    assert.equal(await part('h1').textContent(), 'void blend<float>(float*)');
  });

  workbench.test('names stay text, and a huge segment stays small', async () => {
    const markup = '<img src=x onerror=alert(1)><b>x</b>';
    const source = blend(
      ['.name: blend', `.name: '${markup}'`],
      ['.name: src', `.name: '${markup}'`],
      ['.kernarg_segment_size: 82', '.kernarg_segment_size: 4000000000000'],
      ['.offset: 48', '.offset: 18446744073709551600'],
    );
    await openWithPanel('one/odd.s', source);
    assert.equal(await part('#bytes-0').textContent(), markup);
    assert.equal(await part('h1').textContent(), markup);
    assert.equal(await part('img, b').count(), 0);
    assert.match(
      String(await part('meta[http-equiv]').getAttribute('content')),
      /^default-src 'none'/,
    );
    assert.equal(await part('.row.folded').count(), 1);
    await part('p', /Not drawn.*1 argument/).waitFor();
    await workbench.screenshot('kernel-panel-odd');
  });
}
