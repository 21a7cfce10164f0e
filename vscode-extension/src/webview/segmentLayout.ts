// Cuts the kernarg segment into runs of bytes, and lays them out in rows.
// The work depends on the number of arguments, never on how large they are.
import type { Argument } from '../protocol';

export const ROW_BYTES = 16;
export const MAX_ROWS = 256;
/** A run's owners are listed up to here, so that a pile of overlaps stays cheap. */
export const MAX_OWNERS = 4;
/** From this many whole rows on, a run is drawn as one row. */
const FOLD_ROWS = 3;

/** Bytes with the same owners: none for padding, several for an overlap. */
export interface Run {
  start: number;
  end: number;
  /** Indexes of arguments. */
  owners: number[];
  /** Past the declared end of the segment. */
  outside: boolean;
}

/** The part of a run that lies in one row. */
export interface Piece {
  run: Run;
  column: number;
  width: number;
  first: boolean;
}

export interface Row {
  start: number;
  /** How many rows this one stands for. */
  span: number;
  pieces: Piece[];
}

type Slot = Pick<Argument, 'offset' | 'size'>;

/** The bytes that an argument takes, unless it has none or they cannot be counted exactly. */
export function extent({ offset, size }: Slot): { start: number; end: number } | null {
  if (offset === null || size === null || offset < 0 || size <= 0) return null;
  return Number.isSafeInteger(offset + size) ? { start: offset, end: offset + size } : null;
}

export function cutIntoRuns(slots: Slot[], segmentSize: number | null): Run[] {
  const limit = extent({ offset: 0, size: segmentSize })?.end ?? (segmentSize === 0 ? 0 : null);
  const edges: { at: number; opens?: number; closes?: number }[] = [{ at: limit ?? 0 }];
  for (const [index, slot] of slots.entries()) {
    const bytes = extent(slot);
    if (bytes) edges.push({ at: bytes.start, opens: index }, { at: bytes.end, closes: index });
  }
  edges.sort((left, right) => left.at - right.at);

  const runs: Run[] = [];
  const open = new Set<number>();
  let start = 0;
  for (const { at, opens, closes } of edges) {
    if (at > start) {
      const outside = limit !== null && start >= limit;
      runs.push({ start, end: at, owners: firstOwners(open), outside });
      start = at;
    }
    if (opens !== undefined) open.add(opens);
    if (closes !== undefined) open.delete(closes);
  }
  return runs;
}

/** `cutAt` is the first byte left out, when the picture would pass `MAX_ROWS`. */
export function layOutRows(runs: Run[]): { rows: Row[]; cutAt: number | null } {
  const rows: Row[] = [];
  for (const run of runs) {
    for (let at = run.start; at < run.end;) {
      const column = at % ROW_BYTES;
      const wholeRows = column === 0 ? Math.floor((run.end - at) / ROW_BYTES) : 0;
      const span = wholeRows >= FOLD_ROWS ? wholeRows : 1;
      if (column === 0) {
        if (rows.length === MAX_ROWS) return { rows, cutAt: at };
        rows.push({ start: at, span, pieces: [] });
      }
      const width = Math.min(ROW_BYTES - column, run.end - at);
      rows.at(-1)?.pieces.push({ run, column, width, first: at === run.start });
      at += width * span;
    }
  }
  return { rows, cutAt: null };
}

function firstOwners(open: Set<number>): number[] {
  const owners = [];
  for (const owner of open) {
    if (owners.push(owner) === MAX_OWNERS) break;
  }
  return owners;
}
