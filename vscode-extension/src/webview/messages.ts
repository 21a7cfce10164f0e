// What the extension and the kernel page say to each other.
import type { KernelView } from '../protocol';

export interface KernelChoices {
  choices: Pick<KernelView, 'name' | 'processor'>[];
  selected: number;
}

export interface KernelState {
  kernel: KernelView;
  /** The index of the argument under the editor's cursor. */
  currentArgument: number | null;
  /** Present for a code object, where the page itself offers the kernels. */
  binary?: KernelChoices;
}

export type PageState = KernelState | { message: string };

/** The page names places by index, so it can never make the editor open another file. */
export type PageAction =
  | { type: 'reveal'; argument: number | null }
  | { type: 'selectKernel'; index: number }
  | { type: 'setProcessor' };

export type Send = (action: PageAction) => void;
