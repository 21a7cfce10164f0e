// Builds the page's elements. Strings always become text nodes.

type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/** The `id` lets the keyboard focus survive a redraw. */
export function button(id: string, className: string, onClick: () => void, ...children: Child[]) {
  const node = element('button', className, ...children);
  node.id = id;
  node.addEventListener('click', onClick);
  return node;
}

export function section(title: string, summary: Child, ...children: Child[]): HTMLElement {
  const heading = element(
    'div',
    'heading',
    element('h2', '', title),
    element('span', 'dim', summary),
  );
  return element('section', '', heading, ...children);
}

/** Makes the buttons of `group` one tab stop, within which the arrow keys move. */
export function arrowKeyGroup(group: HTMLElement): void {
  const buttons = [...group.querySelectorAll('button')];
  const makeTabStop = (chosen: EventTarget | null | undefined) => {
    for (const node of buttons) node.tabIndex = node === chosen ? 0 : -1;
  };
  makeTabStop(buttons[0]);
  group.addEventListener('focusin', ({ target }) => {
    makeTabStop(target);
  });
  group.addEventListener('keydown', (event) => {
    const index = buttons.findIndex((node) => node === event.target);
    const destinations: Partial<Record<string, number>> = {
      ArrowLeft: index - 1,
      ArrowUp: index - 1,
      ArrowRight: index + 1,
      ArrowDown: index + 1,
      Home: 0,
      End: buttons.length - 1,
    };
    const destination = destinations[event.key];
    if (destination === undefined) return;
    event.preventDefault();
    buttons[destination]?.focus();
  });
}
