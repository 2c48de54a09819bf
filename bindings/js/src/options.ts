// What the functions take. The defaults are those of the spur program.

export type Bytes = ArrayBufferView | ArrayBufferLike;

/** A binary in either byte order, a hexadecimal dump of one, or assembly. */
export type Module = Bytes | string;

export type TargetEnv =
  | `spv1.${0 | 1 | 2 | 3 | 4 | 5 | 6}`
  | `vulkan1.${0 | 1 | 2 | 3 | 4}`
  | "vulkan1.1spv1.4"
  | `opencl${"1.2" | "2.0" | "2.1" | "2.2"}${"" | "embedded"}`
  | `opengl4.${0 | 1 | 2 | 3 | 5}`;

/** Values of specialization constants, by name or SpecId. Each is read by its constant's type. */
export type Constants = Readonly<Record<string, boolean | number | bigint | string>>;

export interface DescriptorLayout {
  size: number;
  alignment: number;
}

/** Changes to the validator's rules. */
export interface ValidationRules {
  relaxStructStore?: boolean;
  relaxLogicalPointer?: boolean;
  beforeHlslLegalization?: boolean;
  relaxBlockLayout?: boolean;
  uniformBufferStandardLayout?: boolean;
  scalarBlockLayout?: boolean;
  workgroupScalarBlockLayout?: boolean;
  skipBlockLayout?: boolean;
  allowLocalSizeId?: boolean;
  allowOffsetTextureOperand?: boolean;
  allowVulkan32BitBitwise?: boolean;
  /** Also checks the rules that SPIRV-Tools does not. True by default. */
  extraRules?: boolean;
  bufferDescriptor?: DescriptorLayout;
  imageDescriptor?: DescriptorLayout;
  samplerDescriptor?: DescriptorLayout;
  tensorDescriptor?: DescriptorLayout;
  limits?: {
    structMembers?: number;
    structDepth?: number;
    localVariables?: number;
    globalVariables?: number;
    switchBranches?: number;
    functionArguments?: number;
    controlFlowNesting?: number;
    accessChainIndexes?: number;
    idBound?: number;
  };
}

interface Validating {
  /** "spv1.6" by default. */
  env?: TargetEnv;
  validation?: ValidationRules;
}

interface Producing extends Validating {
  /** True by default. */
  validateOutput?: boolean;
  /** Without it, warnings go to the console. */
  onWarning?: (message: string) => void;
}

export interface OptimizeOptions extends Producing {
  maxIdBound?: number;
  preserveBindings?: boolean;
  preserveSpecConstants?: boolean;
  preserveInterface?: boolean;
  /** Allows no rewrite that could change a floating-point result. */
  strictFloat?: boolean;
  /** True by default. */
  validateInput?: boolean;
  validateAfterEachPass?: boolean;
  /** Runs only this many passes. A recipe counts as the steps that it takes on each function. */
  bisectLimit?: number;
  /** Called if that limit left something out, with the last pass that ran and what it ran on. */
  onBisectStop?: (lastPass: string, place: string) => void;
  /** Called before each flag, and after the last with an empty one. */
  onSnapshot?: (flag: string, module: Uint8Array<ArrayBuffer>) => void;
}

export interface PipelineOptions extends OptimizeOptions {
  /** Each applies to the stages that have it. */
  constants?: Constants;
  /** Chooses the stages, where modules have several entry points of a kind. */
  entryPoints?: readonly string[];
  /** Removes the graphics entry points that are not chosen. */
  dropOtherStages?: boolean;
}

export interface AssembleOptions {
  /** Decides the version. Without it, a leading "; Version: 1.3" comment does. */
  env?: TargetEnv;
  /** Gives %12 the id 12. */
  preserveNumericIds?: boolean;
}

/** The first three are true by default. */
export interface DisassembleOptions {
  header?: boolean;
  indent?: boolean;
  friendlyNames?: boolean;
  comments?: boolean;
  offsets?: boolean;
  nestedIndent?: boolean;
  reorderBlocks?: boolean;
  color?: boolean;
  allowUnknown?: boolean;
}

export interface ValidateOptions extends Validating {
  /** 20 by default; 0 for no limit. */
  maxErrors?: number;
}

export interface LinkOptions extends Producing {
  createLibrary?: boolean;
  allowPartialLinkage?: boolean;
  allowPointerMismatch?: boolean;
  useHighestVersion?: boolean;
  verifyIds?: boolean;
}

interface Interpreting extends Validating {
  /** Chooses the inputs that are not given. */
  seed?: number | bigint;
  /** About one step for each instruction that is run. */
  maxSteps?: number | bigint;
}

export interface CheckOptions extends Interpreting {
  /** Also tries other values of specialization constants than the defaults. True by default. */
  variesSpecialization?: boolean;
  /** Those that `after` was specialized with. */
  constants?: Constants;
}

export interface BoundBuffer {
  set?: number;
  binding: number;
  /** In an array of buffers. */
  element?: number;
  /** Receives what the shader writes. */
  data: Bytes;
}

export interface RunOptions extends Interpreting {
  /** The first by default. */
  entryPoint?: string;
  constants?: Constants;
  workgroups?: readonly [x: number, y?: number, z?: number];
  subgroupSize?: number;
  buffers?: readonly BoundBuffer[];
  pushConstants?: Bytes;
  /** What is not given is drawn from the seed; if this is false, using it is a fault. */
  drawsInputs?: boolean;
  /** Called with each line of DebugPrintf. */
  onPrint?: (invocation: number, line: string) => void;
  /** Called with each instruction that `tracedInvocation` runs, and its result. */
  onTrace?: (instruction: string, value: string) => void;
  tracedInvocation?: number;
}

/** The first two are true by default. */
export interface DiffOptions {
  header?: boolean;
  indent?: boolean;
  ignoreOrder?: boolean;
  ignoreSetBinding?: boolean;
  ignoreLocation?: boolean;
}

export interface GraphOptions {
  /** A name, or an id as in "%4". All functions by default. */
  function?: string;
  /** Lists each block's instructions. */
  instructions?: boolean;
}
