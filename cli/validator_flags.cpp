#include "validator_flags.hpp"

#include <bit>

#include "optimize/pass_table.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

void declare_limits(Options& options, ValidationLimits& limits) {
  options.number("--max-struct-members", "The most members that a struct may have",
                 limits.struct_members);
  options.number("--max-struct-depth", "How deep structs may nest", limits.struct_depth);
  options.number("--max-local-variables", "The most local variables that a module may have",
                 limits.local_variables);
  options.number("--max-global-variables", "The most global variables that a module may have",
                 limits.global_variables);
  options.number("--max-switch-branches", "The most cases that a switch may have",
                 limits.switch_branches);
  options.number("--max-function-args", "The most parameters that a function may have",
                 limits.function_arguments);
  options.number("--max-control-flow-nesting-depth", "How deep control flow may nest",
                 limits.control_flow_nesting);
  options.number("--max-access-chain-indexes", "The most indexes that an access chain may have",
                 limits.access_chain_indexes);
}

void declare_descriptor(Options& options, std::string_view kind, DescriptorLayout& layout) {
  const auto parse = [&layout](const std::string& text) {
    const size_t colon = text.find(':');
    if (colon == std::string::npos)
      fail(ErrorKind::InvalidArgument, "'{}' is not SIZE:ALIGNMENT", text);
    layout = {parse_count(text.substr(0, colon)), parse_count(text.substr(colon + 1))};
    if (!std::has_single_bit(layout.alignment))
      fail(ErrorKind::InvalidArgument, "the alignment, {}, is not a power of two",
           layout.alignment);
  };
  options.value(fmt::format("--{}-descriptor-layout", kind), "SIZE:ALIGNMENT",
                fmt::format("The layout of {} descriptors in a heap, in bytes", kind), parse);
}

}  // namespace

void declare_validator_flags(Options& options, ValidateOptions& settings) {
  options.flag("--relax-struct-store", "Allow storing a struct as another with the same layout",
               settings.relax_struct_store);
  options.flag("--relax-logical-pointer", "Allow storing and returning logical pointers",
               settings.relax_logical_pointer);
  options.flag("--before-hlsl-legalization", "Allow what --legalize-hlsl repairs",
               settings.before_hlsl_legalization);
  options.flag("--relax-block-layout", "Assume VK_KHR_relaxed_block_layout, as Vulkan 1.1 does",
               settings.relax_block_layout);
  options.flag("--uniform-buffer-standard-layout", "Allow std430 in uniform buffers",
               settings.uniform_buffer_standard_layout);
  options.flag("--scalar-block-layout", "Allow scalar layout in buffers and push constants",
               settings.scalar_block_layout);
  options.flag("--workgroup-scalar-block-layout", "Allow scalar layout in Workgroup blocks",
               settings.workgroup_scalar_block_layout);
  options.flag("--skip-block-layout", "Allow any offsets and strides, or none",
               settings.skip_block_layout);
  options.flag("--allow-localsizeid", "Allow LocalSizeId before Vulkan 1.3",
               settings.allow_local_size_id);
  options.flag("--allow-offset-texture-operand", "Allow the Offset image operand outside gathers",
               settings.allow_offset_texture_operand);
  options.flag("--allow-vulkan-32-bit-bitwise", "Allow bit-field instructions of any width",
               settings.allow_vulkan_32_bit_bitwise);
  declare_descriptor(options, "buffer", settings.buffer_descriptor);
  declare_descriptor(options, "image", settings.image_descriptor);
  declare_descriptor(options, "sampler", settings.sampler_descriptor);
  declare_descriptor(options, "tensor", settings.tensor_descriptor);
  declare_limits(options, settings.limits);
}

}  // namespace spur::cli
