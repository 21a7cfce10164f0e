// The top of the page: the kernel's name and processor and, for a binary, the choice of kernel.
import { button, element } from './dom';
import type { KernelChoices, KernelState, Send } from './messages';

export function drawHeader({ kernel, binary }: KernelState, send: Send): HTMLElement {
  const reveal = () => {
    send({ type: 'reveal', argument: null });
  };
  const name = button('kernel-name', 'link', reveal, kernel.name || '(no name)');
  name.title = 'Show the metadata';
  return element(
    'header',
    '',
    binary && binary.choices.length > 1 && drawChooser(binary, send),
    element('h1', '', name),
    kernel.processor && element('span', 'badge', kernel.processor),
  );
}

function drawChooser({ choices, selected }: KernelChoices, send: Send): HTMLElement {
  // A bundle holds the same kernel once for each processor.
  const mixed = new Set(choices.map(({ processor }) => processor)).size > 1;
  const list = element('select', '');
  for (const { name, processor } of choices) {
    list.add(new Option(mixed ? `${name} (${processor ?? 'unknown processor'})` : name));
  }
  list.id = 'kernel-choice';
  list.selectedIndex = selected;
  list.addEventListener('change', () => {
    send({ type: 'selectKernel', index: list.selectedIndex });
  });
  return element('label', 'chooser dim', `Kernel ${selected + 1} of ${choices.length}`, list);
}
