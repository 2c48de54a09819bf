// The JSON of `spur reflect`, whose keys are those of `spirv-cross --reflect`.

export interface Declaration {
  name: string;
  /** As GLSL spells it, or a key of `types`. */
  type: string;
  /** The innermost length first; 0 for a runtime array. */
  array?: number[];
  array_size_is_literal?: boolean[];
  location?: number;
  offset?: number;
  [qualifier: string]: unknown;
}

export interface Member extends Declaration {
  array_stride?: number;
  matrix_stride?: number;
}

export interface Resource extends Declaration {
  set?: number;
  binding?: number;
  block_size?: number;
}

export interface ResourceUse extends Resource {
  /** A descriptor type such as "storage_image", or "input", "output" or "push_constants". */
  kind: string;
  reads: boolean;
  writes: boolean;
  /** 0 if it is unbounded. */
  count?: number;
  component?: number;
  locations?: number;
}

export type ResourceList =
  | "inputs"
  | "outputs"
  | "subpass_inputs"
  | "textures"
  | "separate_images"
  | "separate_samplers"
  | "images"
  | "ssbos"
  | "ubos"
  | "push_constants"
  | "counters"
  | "acceleration_structures"
  | "tensors";

export interface Reflection extends Partial<Record<ResourceList, Resource[]>> {
  entryPoints?: {
    name: string;
    mode: string;
    workgroup_size?: number[];
    workgroup_size_is_spec_constant_id?: boolean[];
  }[];
  types?: Record<string, { name: string; members?: Member[] }>;
  specialization_constants?: {
    name: string;
    id: number;
    type: string;
    variable_id: number;
    default_value: boolean | number | string;
  }[];
  /** What each entry point uses. */
  usage?: { name: string; mode: string; resources?: ResourceUse[] }[];
}
