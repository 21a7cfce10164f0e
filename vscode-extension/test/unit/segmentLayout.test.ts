import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cutIntoRuns, layOutRows, MAX_OWNERS, MAX_ROWS } from '../../src/webview/segmentLayout';

type Slot = [offset: number | null, size: number | null];

function runs(segmentSize: number | null, slots: Slot[]) {
  return cutIntoRuns(
    slots.map(([offset, size]) => ({ offset, size })),
    segmentSize,
  );
}

function describe(segmentSize: number | null, ...slots: Slot[]): string {
  return runs(segmentSize, slots)
    .map((run) => `${run.start}..${run.end}[${run.owners.join()}]${run.outside ? '!' : ''}`)
    .join(' ');
}

test('gaps and the tail are padding, in whatever order the arguments are listed', () => {
  assert.equal(describe(24, [8, 8], [0, 4]), '0..4[1] 4..8[] 8..16[0] 16..24[]');
});

test('only the shared bytes are an overlap', () => {
  assert.equal(describe(12, [0, 8], [4, 8]), '0..4[0] 4..8[0,1] 8..12[1]');
});

test('bytes past the segment are outside, unless its size is unknown', () => {
  assert.equal(describe(4, [0, 8]), '0..4[0] 4..8[0]!');
  assert.equal(describe(0, [0, 8]), '0..8[0]!');
  assert.equal(describe(null, [0, 8]), '0..8[0]');
});

test('unknown, empty, negative and inexact arguments take no bytes', () => {
  assert.equal(describe(4, [null, 4], [0, null], [0, 0], [-4, 8], [2 ** 64, 8]), '0..4[]');
  assert.equal(describe(2 ** 64, [0, 4]), '0..4[0]');
});

test('an argument wraps at the end of a row', () => {
  const { rows } = layOutRows(runs(20, [[12, 8]]));
  const pieces = rows.map((row) =>
    row.pieces.map((p) => `${p.column}+${p.width} ${String(p.first)}`),
  );
  assert.deepEqual(pieces, [['0+12 true', '12+4 true'], ['0+4 false']]);
});

test('a huge argument folds into one row', () => {
  const { rows, cutAt } = layOutRows(runs(null, [[4, 2 ** 50]]));
  assert.deepEqual(
    rows.map((row) => row.start),
    [0, 16, 2 ** 50],
  );
  assert.equal(cutAt, null);
});

test('very many arguments stop at the last row, and say where', () => {
  const slots = Array.from({ length: 100_000 }, (_, index): Slot => [index * 8, 8]);
  const { rows, cutAt } = layOutRows(runs(null, slots));
  assert.equal(rows.length, MAX_ROWS);
  assert.equal(cutAt, MAX_ROWS * 16);
});

test('a pile of overlaps lists a few owners', () => {
  const slots = Array.from({ length: 1000 }, (_, index): Slot => [index, 1000]);
  assert.equal(Math.max(...runs(null, slots).map((run) => run.owners.length)), MAX_OWNERS);
});
