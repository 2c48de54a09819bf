// The rules for single instructions, a function per chapter, and what chapters share.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

void check_annotation(const Module& module, const Inst& inst);
void check_arithmetic(const Module& module, const Inst& inst);
void check_atomic(const Module& module, const Inst& inst);
void check_branch(const Module& module, const Inst& inst);
void check_composite(const Module& module, const Inst& inst);
void check_constant(const Module& module, const Inst& inst);
void check_conversion(const Module& module, const Inst& inst);
void check_cooperative(const Module& module, const Inst& inst);
void check_debug(const Module& module, const Inst& inst);
void check_extended(const Module& module, const Inst& inst);
void check_function(const Module& module, const Inst& inst);
void check_group(const Module& module, const Inst& inst);
void check_image(const Module& module, const Inst& inst);
void check_kernel(const Module& module, const Inst& inst);
void check_logic(const Module& module, const Inst& inst);
void check_memory(const Module& module, const Inst& inst);
void check_mode(const Module& module, const Inst& inst);
void check_ray_tracing(const Module& module, const Inst& inst);
void check_stage_instruction(const Module& module, const Inst& inst);
void check_tensor(const Module& module, const Inst& inst);
void check_type(const Module& module, const Inst& inst);

// The commonest instructions, which their chapters leave out.
void check_plain_access_chain(const Module& module, const Inst& chain);
void check_decorate(const Module& module, const Inst& inst);
void check_extract(const Inst& inst);
void check_plain_branch(const Module& module, const Inst& inst);
void check_load(const Module& module, const Inst& load);
void check_member_decorate(const Module& module, const Inst& inst);
void check_member_name(const Inst& inst);
void check_number(const Inst& inst);
void check_pointer_type(const Module& module, const Type& type);
void check_store(const Module& module, const Inst& store);
void check_variable(const Module& module, const Inst& inst);

// Applies the chapter that `inst` belongs to.
void check_instruction(const Module& module, const Inst& inst);

// Parts of the chapters above.
void check_declared_capability(const Module& module, const Inst& inst);
void check_access_chain(const Module& module, const Inst& inst);
void check_raw_access_chain(const Inst& inst);
void check_image_type(const Module& module, const Type& type);
void check_glsl(const Module& module, const Inst& inst);
void check_opencl(const Module& module, const Inst& inst);
void check_clspv_reflection(const Module& module, const Inst& inst);
void check_debug_info(const Inst& inst);
void check_graph_debug_info(const Inst& inst);
void check_exotic_floats(const Inst& inst);
void check_graph_declaration(const Module& module, const Inst& inst);

// Rules over many instructions.
void check_unique_types(Module& module);
void check_debug_lines(Module& module);
void check_processing_textures(Module& module);

inline void check_storage_class(const Module& module, const Inst& inst, StorageClass storage) {
  using enum StorageClass;
  const bool is_for_kernels =
      one_of(storage, CrossWorkgroup, Generic) || storage >= CodeSectionINTEL;
  require(!module.is_vulkan || (!is_for_kernels && storage != AtomicCounter), inst,
          "[None-04643] Vulkan has no {} storage class", storage);
}

void require_derivatives(const Module& module, const Inst& inst);
void check_fast_math_flags(const Inst& inst, uint32_t flags);
void check_execution_scope(const Module& module, Operand scope);
void check_memory_scope(const Module& module, Operand scope);
// The value, if it is known.
std::optional<Scope> check_scope(const Module& module, Operand scope);

enum class Access : uint8_t { Read, Write, ReadAndWrite };
// Checks a Memory Operands mask, which may be absent, and returns the operand after it.
Operand check_memory_operands(const Module& module, Operand mask, Access access,
                              const Type& pointer, const Type& object);
// Checks that `pointer` may be loaded from or stored to, and returns its type.
const Type& check_accessed_pointer(const Module& module, Operand pointer);
// For an instruction that changes what `pointer` points to.
void check_writable(const Module& module, Operand pointer);
// For an instruction that yields a pointer which the logical addressing model cannot name.
void check_variable_pointer(const Module& module, const Inst& inst, const Type& type);

// Equal but for their decorations; with `same_offsets`, but for those other than Offset.
bool logically_match(const Module& module, const Type& a, const Type& b, bool same_offsets = false);
// Scope, size and use, as far as they are known.
void check_same_cooperative_shape(const Inst& inst, const Type& a, const Type& b);
// Likewise, but for the changes of use and the transposition that the module allows.
void check_cooperative_conversion(const Module& module, const Inst& inst);

// An instruction of SPV_INTEL_long_composites, which continues a `first` or another of its own
// kind.
void check_continuation(const Module& module, const Inst& inst, Op first);
// False unless such instructions follow `inst`. Then it checks the constituents of them all.
bool check_long_composite(const Module& module, const Inst& inst);
// The version that ends the name of an imported set; 0 if it is not a number.
uint32_t version_of_import(const Inst& import);

}  // namespace spur::val
