// What the extension and the kernel page say to each other.
import type { KernelView } from '../protocol';

export interface Choice {
  labels: string[];
  selected: number;
}

/** Present for a binary, where the page itself offers the code objects and their kernels. */
export interface BinaryChoices {
  object: Choice;
  kernel: Choice;
}

export interface KernelState {
  kernel: KernelView;
  /** The index of the argument under the editor's cursor. */
  currentArgument: number | null;
  binary?: BinaryChoices;
}

export interface MessageState {
  message: string;
  binary?: BinaryChoices;
}

export type PageState = KernelState | MessageState;

/** The page names places by index, so it can never make the editor open another file. */
export type PageAction =
  | { type: 'reveal'; argument: number | null }
  | { type: 'revealLive'; point: number }
  | { type: 'select'; what: keyof BinaryChoices; index: number }
  | { type: 'setProcessor' };

export type Send = (action: PageAction) => void;
