// The kernel page's entry point: redraws the page for each state that the extension sends.
import { drawArguments } from './argumentTable';
import { element } from './dom';
import { drawChoosers, drawHeader } from './header';
import type { PageAction, PageState, Send } from './messages';
import { drawOccupancy } from './occupancy';
import { drawRegisters } from './registers';
import { drawSegment } from './segment';

declare function acquireVsCodeApi(): { postMessage(message: PageAction | { type: 'ready' }): void };

const extension = acquireVsCodeApi();
const main = document.body.appendChild(element('main', ''));
const send: Send = (action) => {
  extension.postMessage(action);
};

window.addEventListener('message', ({ data: state }: MessageEvent<PageState>) => {
  // Calling `focus` while the user types in the editor would take the keyboard from them.
  const focused = document.hasFocus() ? document.activeElement?.id : undefined;
  main.replaceChildren(...drawChoosers(state.binary, send), ...draw(state));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
});
extension.postMessage({ type: 'ready' });

function draw(state: PageState): HTMLElement[] {
  if ('message' in state) {
    const message = element('p', 'message dim', state.message);
    message.role = 'status';
    return [message];
  }
  // A hardware stage of PAL has no kernarg segment.
  const hasSegment = state.kernel.segmentSize !== 0 || state.kernel.arguments.length > 0;
  const ofSegment = hasSegment ? [drawSegment, drawArguments] : [];
  const parts = [drawHeader, drawOccupancy, drawRegisters, ...ofSegment];
  return parts.flatMap((part) => part(state, send) ?? []);
}
