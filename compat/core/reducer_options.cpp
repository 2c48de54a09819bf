// The reducer's options. Bindings link to these functions, though no public one takes the object.
#include "adapter.hpp"

struct spv_reducer_options_t {
  uint32_t step_limit = 2500;
  bool fail_on_validation_error = false;
  uint32_t target_function = 0;
};

spv_reducer_options spvReducerOptionsCreate() { return new (std::nothrow) spv_reducer_options_t; }

void spvReducerOptionsDestroy(spv_reducer_options options) { delete options; }

void spvReducerOptionsSetStepLimit(spv_reducer_options options, uint32_t step_limit) {
  options->step_limit = step_limit;
}

void spvReducerOptionsSetFailOnValidationError(spv_reducer_options options,
                                               bool fail_on_validation_error) {
  options->fail_on_validation_error = fail_on_validation_error;
}

void spvReducerOptionsSetTargetFunction(spv_reducer_options options, uint32_t target_function) {
  options->target_function = target_function;
}
