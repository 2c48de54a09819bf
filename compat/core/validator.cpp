// The validator's C interface.
#include "adapter.hpp"

namespace {

spv_result_t to_result(spur::RuleCategory category) {
  using enum spur::RuleCategory;
  switch (category) {
    case Encoding: return SPV_ERROR_INVALID_BINARY;
    case Version: return SPV_ERROR_WRONG_VERSION;
    case Layout: return SPV_ERROR_INVALID_LAYOUT;
    case Id: return SPV_ERROR_INVALID_ID;
    case Capability: return SPV_ERROR_INVALID_CAPABILITY;
    case ControlFlow: return SPV_ERROR_INVALID_CFG;
    case Resources: return SPV_ERROR_OUT_OF_MEMORY;
    case Data: break;
  }
  return SPV_ERROR_INVALID_DATA;
}

spv_result_t validate(spv_const_context context, spur::ValidateOptions options,
                      std::span<const uint32_t> words, spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  if (!context) return SPV_ERROR_INVALID_POINTER;
  return spur::compat::guarded([&] {
    options.max_errors = 1;
    const std::vector<spur::ValidationError> errors = spur::validate(words, context->env, options);
    if (errors.empty()) return SPV_SUCCESS;
    spur::compat::report(context, spur::to_diagnostic(errors[0]), diagnostic);
    return to_result(errors[0].category);
  });
}

}  // namespace

spv_result_t spvValidate(const spv_const_context context, const spv_const_binary binary,
                         spv_diagnostic* diagnostic) {
  return spvValidateWithOptions(context, nullptr, binary, diagnostic);
}

spv_result_t spvValidateWithOptions(const spv_const_context context,
                                    const spv_const_validator_options options,
                                    const spv_const_binary binary, spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  if (!binary) return SPV_ERROR_INVALID_POINTER;
  return validate(context, options ? options->validate : spur::ValidateOptions(),
                  {binary->code, binary->wordCount}, diagnostic);
}

spv_result_t spvValidateBinary(const spv_const_context context, const uint32_t* words,
                               const size_t num_words, spv_diagnostic* diagnostic) {
  return validate(context, {}, {words, num_words}, diagnostic);
}

spv_validator_options spvValidatorOptionsCreate() {
  return new (std::nothrow) spv_validator_options_t;
}

void spvValidatorOptionsDestroy(spv_validator_options options) { delete options; }

void spvValidatorOptionsSetUniversalLimit(spv_validator_options options,
                                          spv_validator_limit limit_type, uint32_t limit) {
  spur::ValidationLimits& limits = options->validate.limits;
  switch (limit_type) {
    case spv_validator_limit_max_struct_members: limits.struct_members = limit; break;
    case spv_validator_limit_max_struct_depth: limits.struct_depth = limit; break;
    case spv_validator_limit_max_local_variables: limits.local_variables = limit; break;
    case spv_validator_limit_max_global_variables: limits.global_variables = limit; break;
    case spv_validator_limit_max_switch_branches: limits.switch_branches = limit; break;
    case spv_validator_limit_max_function_args: limits.function_arguments = limit; break;
    case spv_validator_limit_max_control_flow_nesting_depth:
      limits.control_flow_nesting = limit;
      break;
    case spv_validator_limit_max_access_chain_indexes: limits.access_chain_indexes = limit; break;
    case spv_validator_limit_max_id_bound: limits.id_bound = limit; break;
  }
}

void spvValidatorOptionsSetRelaxStoreStruct(spv_validator_options options, bool val) {
  options->validate.relax_struct_store = val;
}

void spvValidatorOptionsSetRelaxLogicalPointer(spv_validator_options options, bool val) {
  options->validate.relax_logical_pointer = val;
}

void spvValidatorOptionsSetBeforeHlslLegalization(spv_validator_options options, bool val) {
  options->validate.before_hlsl_legalization = val;
}

void spvValidatorOptionsSetRelaxBlockLayout(spv_validator_options options, bool val) {
  options->validate.relax_block_layout = val;
}

void spvValidatorOptionsSetUniformBufferStandardLayout(spv_validator_options options, bool val) {
  options->validate.uniform_buffer_standard_layout = val;
}

void spvValidatorOptionsSetScalarBlockLayout(spv_validator_options options, bool val) {
  options->validate.scalar_block_layout = val;
}

void spvValidatorOptionsSetWorkgroupScalarBlockLayout(spv_validator_options options, bool val) {
  options->validate.workgroup_scalar_block_layout = val;
}

void spvValidatorOptionsSetSkipBlockLayout(spv_validator_options options, bool val) {
  options->validate.skip_block_layout = val;
}

void spvValidatorOptionsSetAllowLocalSizeId(spv_validator_options options, bool val) {
  options->validate.allow_local_size_id = val;
}

void spvValidatorOptionsSetAllowOffsetTextureOperand(spv_validator_options options, bool val) {
  options->validate.allow_offset_texture_operand = val;
}

void spvValidatorOptionsSetAllowVulkan32BitBitwise(spv_validator_options options, bool val) {
  options->validate.allow_vulkan_32_bit_bitwise = val;
}

void spvValidatorOptionsSetFriendlyNames(spv_validator_options options, bool val) {
  options->validate.friendly_names = val;
}

void spvValidatorOptionsSetBufferDescriptorLayout(spv_validator_options options, uint32_t size,
                                                  uint32_t alignment) {
  options->validate.buffer_descriptor = {size, alignment};
}

void spvValidatorOptionsSetImageDescriptorLayout(spv_validator_options options, uint32_t size,
                                                 uint32_t alignment) {
  options->validate.image_descriptor = {size, alignment};
}

void spvValidatorOptionsSetSamplerDescriptorLayout(spv_validator_options options, uint32_t size,
                                                   uint32_t alignment) {
  options->validate.sampler_descriptor = {size, alignment};
}

void spvValidatorOptionsSetTensorDescriptorLayout(spv_validator_options options, uint32_t size,
                                                  uint32_t alignment) {
  options->validate.tensor_descriptor = {size, alignment};
}
