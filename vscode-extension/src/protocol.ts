// The data of the server's own requests, which go beyond LSP.
import type { Location } from 'vscode-languageclient';

/** A value is null when the file leaves it unknown, as a macro parameter does. */
export interface Argument {
  name: string | null;
  kind: string | null;
  hidden: boolean;
  offset: number | null;
  size: number | null;
  location: Location;
}

export interface Resource {
  name: string;
  /** For registers, the metadata's count. */
  used: number;
  /** What the descriptor or the hardware rounds it to. */
  allocated: number | null;
  unit: string;
  /** The waves per SIMD that this resource alone would allow. */
  waves: number;
}

export interface Occupancy {
  wavesPerSimd: number;
  maxWaves: number;
  limitedBy: string;
  nextStep: string | null;
  /** What the figure leaves out, as a clause. */
  caveat: string | null;
  resources: Resource[];
}

export interface RegisterUse {
  /** The least that the descriptor could allocate for the code. */
  used: number;
  allocated: number | null;
}

/** The instruction with the most live VGPRs in a stretch of the code. */
export interface LivePoint {
  vgprs: number;
  location: Location;
}

export interface Registers {
  /** With the AGPRs. */
  vgprs: RegisterUse;
  /** With the reserved ones. */
  sgprs: RegisterUse;
  /** Empty in the answer to `amdhsa/codeObject`. */
  live: LivePoint[];
}

/** The answer to `amdhsa/kernelView`. */
export interface KernelView {
  name: string;
  /** Null unless `name` is a mangled C++ name. */
  demangled: string | null;
  location: Location;
  processor: string | null;
  segmentSize: number | null;
  arguments: Argument[];
  occupancy: Occupancy | null;
  /** Null unless all of the code is known. */
  registers: Registers | null;
}

/** The answer to `amdhsa/codeObject`. The kernels' locations lie in `text`. */
export interface CodeObject {
  /** The disassembly. */
  text: string;
  kernels: KernelView[];
  /** A label for each code object in the file. */
  objects: string[];
}

/** One entry of the answer to `amdhsa/processors`. */
export interface Processor {
  name: string;
  description: string;
}
