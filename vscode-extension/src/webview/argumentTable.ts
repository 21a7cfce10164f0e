// Lists the arguments, with the names and numbers that the picture has no room for.
import type { Argument } from '../protocol';
import { arrowKeyGroup, element, section } from './dom';
import type { KernelState, Send } from './messages';
import { argumentClass, argumentName, count, hex } from './words';

const MAX_LISTED = 512;

export function drawArguments({ kernel, currentArgument }: KernelState, send: Send): HTMLElement {
  const all = kernel.arguments;
  const rows = all.slice(0, MAX_LISTED).map((argument, index) => {
    const row = drawRow(argument, index);
    row.classList.toggle('current', index === currentArgument);
    row.addEventListener('click', () => {
      send({ type: 'reveal', argument: index });
    });
    return row;
  });
  const head = element(
    'tr',
    '',
    element('th', '', 'Name'),
    element('th', 'number', 'Offset'),
    element('th', 'number wide-only', 'Hex'),
    element('th', 'number', 'Size'),
    element('th', 'wide-only', 'Kind'),
  );
  const table = element('table', '', element('thead', '', head), element('tbody', '', ...rows));
  arrowKeyGroup(table);

  const hidden = all.filter((argument) => argument.hidden).length;
  return section(
    'Arguments',
    hidden > 0
      ? `${all.length - hidden} explicit · ${hidden} hidden`
      : String(all.length || 'none'),
    all.length > 0 && table,
    all.length > MAX_LISTED &&
      element('p', 'dim', `And ${count(all.length - MAX_LISTED, 'more argument')}.`),
  );
}

function drawRow(argument: Argument, index: number): HTMLElement {
  const { offset, size, kind } = argument;
  const swatch = element('span', `swatch ${argumentClass(argument)}`);
  // A press of this button is a click on its row.
  const name = element('button', 'link', swatch, argumentName(argument, index));
  name.id = `argument-${index}`;
  name.title = kind ?? '';
  return element(
    'tr',
    '',
    element('td', '', name),
    element('td', 'number', exact(offset, String)),
    element('td', 'number dim wide-only', exact(offset, hex)),
    element('td', 'number', exact(size, String)),
    element('td', 'dim wide-only', kind ?? '?'),
  );
}

/** JSON rounds numbers past 2^53, and a rounded offset would mislead. */
function exact(value: number | null, format: (value: number) => string): string {
  if (value === null) return '?';
  return Number.isSafeInteger(value) ? format(value) : '≥ 2⁵³';
}
