// The top of the page: the kernel's name and processor and, for a binary, what else it holds.
import { button, element } from './dom';
import type { BinaryChoices, KernelState, Send } from './messages';

export function drawHeader({ kernel }: KernelState, send: Send): HTMLElement {
  const reveal = () => {
    send({ type: 'reveal', argument: null });
  };
  const name = button(
    'kernel-name',
    'link',
    reveal,
    kernel.demangled ?? (kernel.name || '(no name)'),
  );
  name.title = `Show the metadata of ${kernel.name}`;
  return element(
    'header',
    '',
    element('h1', '', name),
    kernel.processor && element('span', 'badge', kernel.processor),
  );
}

export function drawChoosers(binary: BinaryChoices | undefined, send: Send): HTMLElement[] {
  if (!binary) return [];
  const titles = [
    ['object', 'Bundle'],
    ['kernel', 'Kernel'],
  ] as const;
  const choosers = titles.flatMap(([what, title]) => {
    const { labels, selected } = binary[what];
    if (labels.length < 2) return [];
    const list = element('select', '');
    for (const label of labels) list.add(new Option(label));
    list.id = `${what}-choice`;
    list.selectedIndex = selected;
    list.addEventListener('change', () => {
      send({ type: 'select', what, index: list.selectedIndex });
    });
    return element('label', 'dim', title, list);
  });
  return choosers.length > 0 ? [element('nav', '', ...choosers)] : [];
}
