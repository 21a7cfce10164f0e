// Draws the registers that the code uses against those allocated, and the live VGPRs along the code.
import type { LivePoint, RegisterUse } from '../protocol';
import { button, element, section } from './dom';
import type { KernelState, Send } from './messages';
import { count } from './words';

export function drawRegisters({ kernel }: KernelState, send: Send): HTMLElement | null {
  if (!kernel.registers) return null;
  const { vgprs, sgprs, live } = kernel.registers;
  const describe = ({ vgprs, location }: LivePoint) => {
    const name = decodeURIComponent(location.uri.slice(location.uri.lastIndexOf('/') + 1));
    const file = location.uri === kernel.location.uri ? '' : ` of ${name}`;
    return `${count(vgprs, 'live VGPR')} on line ${location.range.start.line + 1}${file}`;
  };
  const reveal = (point: number) => () => {
    send({ type: 'revealLive', point });
  };

  const most = Math.max(...live.map((point) => point.vgprs));
  const peak = live.find((point) => point.vgprs === most);
  const top = Math.max(vgprs.allocated ?? 0, vgprs.used);
  const columns = live.map((point, index) => {
    const bar = element('span', '');
    bar.style.height = `${(100 * point.vgprs) / top}%`;
    const column = element('div', point === peak ? 'peak' : '', bar);
    column.title = describe(point);
    column.addEventListener('click', reveal(index));
    return column;
  });
  const chart = element('div', 'columns', ...columns);
  chart.role = 'img';
  chart.ariaLabel = 'Live VGPRs along the code';
  const axis = element('div', 'axis number dim', element('span', '', String(top)), '0');

  return section(
    'Registers',
    peak && 'live VGPRs along the code',
    element('p', 'register-use', drawUse('VGPRs', vgprs), drawUse('SGPRs', sgprs)),
    peak && element('div', 'chart', axis, chart),
    peak && button('live-peak', 'link', reveal(live.indexOf(peak)), `Peak: ${describe(peak)}`),
  );
}

function drawUse(name: string, { used, allocated }: RegisterUse): HTMLElement {
  const rest = allocated === null ? ' used' : ` used of ${allocated} allocated`;
  return element('span', '', `${name}: `, element('strong', '', String(used)), rest);
}
