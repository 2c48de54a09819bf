// The optimizer's options belong to the core library, where clients expect them.
#include "adapter.hpp"

spv_optimizer_options spvOptimizerOptionsCreate() {
  return new (std::nothrow) spv_optimizer_options_t;
}

void spvOptimizerOptionsDestroy(spv_optimizer_options options) { delete options; }

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool val) {
  options->optimize.validate_input = val;
}

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options val) {
  options->optimize.validation = val->validate;
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t val) {
  options->optimize.max_id_bound = val;
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool val) {
  options->optimize.preserve_bindings = val;
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool val) {
  options->optimize.preserve_spec_constants = val;
}
