// The validator. It takes any words, and any number of threads may call it at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/target_env.hpp"

namespace spur {

// The specification's universal limits.
struct ValidationLimits {
  uint32_t struct_members = 16383;
  uint32_t struct_depth = 255;
  uint32_t local_variables = 524287;
  uint32_t global_variables = 65535;
  uint32_t switch_branches = 16383;
  uint32_t function_arguments = 255;
  uint32_t control_flow_nesting = 1023;
  uint32_t access_chain_indexes = 255;
  uint32_t id_bound = 0x3FFFFF;
};

// How a device lays out one kind of descriptor in a heap, in bytes. Zero if unknown.
struct DescriptorLayout {
  uint32_t size = 0;
  uint32_t alignment = 0;
};

struct ValidateOptions {
  ValidationLimits limits;

  // A store may write a struct of another type that has the same members and offsets.
  bool relax_struct_store = false;
  // Logical pointers may be stored in variables and returned from functions.
  bool relax_logical_pointer = false;
  // Allows what legalization repairs. Implies relax_logical_pointer.
  bool before_hlsl_legalization = false;

  // Vulkan features that loosen the layout of blocks. Vulkan 1.1 implies the first.
  bool relax_block_layout = false;
  bool uniform_buffer_standard_layout = false;
  bool scalar_block_layout = false;
  bool workgroup_scalar_block_layout = false;
  // Offsets and strides may have any value, or be missing.
  bool skip_block_layout = false;

  // Vulkan's maintenance4 feature, which Vulkan 1.3 implies.
  bool allow_local_size_id = false;
  // Vulkan's maintenance8 feature: the Offset image operand outside gathers.
  bool allow_offset_texture_operand = false;
  // Vulkan's maintenance9 feature: bit-field instructions on integers of any width.
  bool allow_vulkan_32_bit_bitwise = false;

  DescriptorLayout buffer_descriptor;
  DescriptorLayout image_descriptor;
  DescriptorLayout sampler_descriptor;
  DescriptorLayout tensor_descriptor;

  // Also checks the specifications' rules that SPIRV-Tools does not. Where a module is validated as
  // the input of another job, breaking one of them is only a warning.
  bool extra_rules = true;

  // Messages call ids by their names rather than their numbers.
  bool friendly_names = true;
  // Validation stops after this many errors; 0 for no limit.
  uint32_t max_errors = 20;
};

enum class RuleCategory : uint8_t {
  Encoding,     // The words do not follow the grammar.
  Version,      // The module is too new for the environment.
  Layout,       // An instruction is out of place.
  Id,           // An id is undefined, or used where it cannot be.
  Capability,   // A capability or an extension is missing, or not allowed.
  ControlFlow,  // Blocks and branches.
  Data,         // Any other rule.
  Resources,    // Not a fault of the module: memory ran out.
};

// A place in the shader's source, from the module's debug information.
struct SourceLocation {
  std::string file;
  uint32_t line = 0;    // From 1.
  uint32_t column = 0;  // 0 if unknown.
  std::string text;     // That line, if the module embeds its source.
};

struct ValidationError {
  RuleCategory category = RuleCategory::Data;
  // For a rule of Vulkan's, begins with "[<vuid>] ".
  std::string message;
  std::string vuid;

  // The offending instruction, counted from zero; none for a fault of the whole module.
  std::optional<size_t> instruction_index;
  size_t word_offset = 0;
  std::string instruction;  // As assembly.
  std::string function;     // The name of the function that holds it.
  std::optional<SourceLocation> source;

  // The rule is one of ValidateOptions::extra_rules. These errors come after all others.
  bool is_extra = false;
};

// Empty if the module is valid. Errors that follow from an earlier one are left out.
SPUR_API std::vector<ValidationError> validate(std::span<const uint32_t> module, TargetEnv env,
                                               const ValidateOptions& options = {});

// The message, with the instruction on a line of its own.
SPUR_API Diagnostic to_diagnostic(const ValidationError& error);

}  // namespace spur
