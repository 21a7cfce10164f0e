// How the page words numbers and arguments.
import type { Argument } from '../protocol';

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function hex(offset: number): string {
  return `0x${offset.toString(16).padStart(2, '0')}`;
}

export function argumentName({ name, kind, hidden }: Argument, index: number): string {
  if (name) return name;
  return hidden && kind ? kind.replace(/^hidden_/, '') : `#${index}`;
}

/** The class that gives an argument its colour. */
export function argumentClass({ kind, hidden }: Argument): 'hidden' | 'value' | 'pointer' {
  if (hidden) return 'hidden';
  return kind === 'by_value' || kind === null ? 'value' : 'pointer';
}
