// Draws the kernarg segment, sixteen bytes to a row.
import type { KernelView } from '../protocol';
import { arrowKeyGroup, button, element, section } from './dom';
import type { KernelState, Send } from './messages';
import {
  cutIntoRuns,
  extent,
  layOutRows,
  type Piece,
  ROW_BYTES,
  type Row,
  type Run,
} from './segmentLayout';
import { argumentClass, argumentName, count, hex } from './words';

const LEGEND = {
  pointer: 'pointer or handle',
  value: 'by value',
  hidden: 'hidden',
  padding: 'padding',
  overlap: 'overlap',
  outside: 'outside the segment',
};

type RunClass = keyof typeof LEGEND;

export function drawSegment(state: KernelState, send: Send): HTMLElement {
  const { kernel } = state;
  const runs = cutIntoRuns(kernel.arguments, kernel.segmentSize);
  const { rows, cutAt } = layOutRows(runs);
  const unplaced = kernel.arguments.filter((slot) => slot.size !== 0 && !extent(slot)).length;

  const picture = element(
    'div',
    'segment',
    ruler(),
    ...rows.map((row) => drawRow(row, state, send)),
  );
  picture.role = 'group';
  picture.ariaLabel = 'Kernarg segment. Arrow keys move, and Enter shows the source.';
  arrowKeyGroup(picture);

  return section(
    'Kernarg segment',
    summary(kernel, runs),
    rows.length > 0 && picture,
    legend(new Set(runs.map((run) => runClass(run, kernel)))),
    cutAt !== null && element('p', 'dim', `The picture stops at byte ${cutAt}.`),
    unplaced > 0 &&
      element(
        'p',
        'dim',
        `Not drawn, for an unknown or impossible offset or size: ${count(unplaced, 'argument')}.`,
      ),
  );
}

function summary(kernel: KernelView, runs: Run[]): string {
  const bytesOf = (wanted: RunClass) =>
    runs
      .filter((run) => runClass(run, kernel) === wanted)
      .reduce((sum, run) => sum + run.end - run.start, 0);
  const parts = [kernel.segmentSize === null ? 'size unknown' : count(kernel.segmentSize, 'byte')];
  const words = { padding: 'padding', overlap: 'overlapping', outside: 'outside' } as const;
  for (const kind of ['padding', 'overlap', 'outside'] as const) {
    const bytes = bytesOf(kind);
    if (bytes > 0) parts.push(`${bytes.toLocaleString('en')} ${words[kind]}`);
  }
  return parts.join(' · ');
}

function ruler(): HTMLElement {
  const marks = Array.from({ length: ROW_BYTES }, (_, byte) =>
    element('span', '', byte.toString(16)),
  );
  const row = element(
    'div',
    'row ruler',
    element('span', 'offset'),
    element('div', 'bytes', ...marks),
  );
  row.ariaHidden = 'true';
  return row;
}

function drawRow(row: Row, state: KernelState, send: Send): HTMLElement {
  const pieces = row.pieces.map((piece) => drawPiece(piece, row, state, send));
  return element(
    'div',
    row.span > 1 ? 'row folded' : 'row',
    element('span', 'offset', hex(row.start)),
    element('div', 'bytes', ...pieces),
  );
}

function drawPiece(piece: Piece, row: Row, state: KernelState, send: Send): HTMLElement {
  const { run } = piece;
  const kind = runClass(run, state.kernel);
  const name = ownerNames(run, state.kernel).join(' + ');
  const content = [
    label(name || (piece.width >= 4 ? 'padding' : '')),
    row.span > 1 && element('span', 'dim', `⋮ ${count(row.span * ROW_BYTES, 'byte')}`),
  ];
  // Of overlapping arguments the later one is the likelier mistake.
  const argument = run.owners.at(-1);
  const reveal = () => {
    if (argument !== undefined) send({ type: 'reveal', argument });
  };

  let node: HTMLElement;
  if (argument !== undefined && piece.first) {
    node = button(`bytes-${run.start}`, `piece ${kind}`, reveal, ...content);
  } else {
    node = element('div', `piece ${kind}`, ...content);
    node.role = 'img';
    node.addEventListener('click', reveal);
  }
  const bytes =
    run.end - run.start === 1 ? `byte ${run.start}` : `bytes ${run.start} to ${run.end - 1}`;
  node.title = `${name ? `${name}: ` : ''}${bytes}, ${LEGEND[kind]}`;
  node.ariaLabel = node.title;
  node.classList.toggle(
    'current',
    run.owners.some((owner) => owner === state.currentArgument),
  );
  node.style.gridColumn = `${piece.column + 1} / span ${piece.width}`;
  node.style.setProperty('--width', String(piece.width));
  return node;
}

/** A name that must be shortened keeps its `_x` or its number, which is what tells it apart. */
function label(name: string): HTMLElement {
  const suffix = /(_[a-z]|\d{1,3})$/i.exec(name)?.[0] ?? '';
  const stem = name.slice(0, name.length - suffix.length);
  return element('span', 'name', element('span', 'stem', stem), suffix);
}

function ownerNames({ owners }: Run, kernel: KernelView): string[] {
  return owners.flatMap((index) => {
    const argument = kernel.arguments[index];
    return argument ? argumentName(argument, index) : [];
  });
}

function runClass({ owners: [first, second], outside }: Run, kernel: KernelView): RunClass {
  const argument = first === undefined ? undefined : kernel.arguments[first];
  if (!argument) return 'padding';
  if (second !== undefined) return 'overlap';
  return outside ? 'outside' : argumentClass(argument);
}

function legend(present: Set<string>): HTMLElement {
  const entries = Object.entries(LEGEND)
    .filter(([kind]) => present.has(kind))
    .map(([kind, text]) => element('li', '', element('span', `swatch ${kind}`), text));
  return element('ul', 'legend dim', ...entries);
}
