// The optimizer's C interface.
#include "adapter.hpp"

using namespace spur;

struct spv_optimizer_t {
  TargetEnv env;
  Pipeline pipeline;
  spv_message_consumer consumer = nullptr;
  bool preserve_interface = false;
  // The functions that register a recipe cannot return their failure, so the run does.
  bool lost_a_recipe = false;
};

namespace {

spv_result_t report(const spv_optimizer_t& optimizer, const Diagnostic& error) {
  const spv_position_t position = compat::to_c(error.position);
  const auto level = error.kind == ErrorKind::Internal ? SPV_MSG_INTERNAL_ERROR : SPV_MSG_ERROR;
  if (optimizer.consumer) optimizer.consumer(level, "", &position, error.message.c_str());
  return compat::to_c(error.kind);
}

void register_recipe(spv_optimizer_t* optimizer, const char* flag) {
  if (!spvOptimizerRegisterPassFromFlag(optimizer, flag)) optimizer->lost_a_recipe = true;
}

}  // namespace

spv_optimizer_t* spvOptimizerCreate(spv_target_env env) {
  const std::optional<TargetEnv> known = compat::from_c(env);
  return known ? new (std::nothrow) spv_optimizer_t{*known} : nullptr;
}

void spvOptimizerDestroy(spv_optimizer_t* optimizer) { delete optimizer; }

void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer, spv_message_consumer consumer) {
  optimizer->consumer = consumer;
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer) {
  register_recipe(optimizer, "--legalize-hlsl");
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer) {
  register_recipe(optimizer, "-O");
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer) {
  register_recipe(optimizer, "-Os");
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer, const char* flag) {
  const spv_result_t result = compat::guarded([&] {
    const std::optional<Diagnostic> error = optimizer->pipeline.add(flag);
    return error ? report(*optimizer, *error) : SPV_SUCCESS;
  });
  return result == SPV_SUCCESS;
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags,
                                         size_t flag_count) {
  return std::all_of(flags, flags + flag_count, [&](const char* flag) {
    return spvOptimizerRegisterPassFromFlag(optimizer, flag);
  });
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t* optimizer,
                                                                    const char** flags,
                                                                    size_t flag_count) {
  optimizer->preserve_interface = true;
  return spvOptimizerRegisterPassesFromFlags(optimizer, flags, flag_count);
}

spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* binary, size_t word_count,
                             spv_binary* optimized_binary, spv_optimizer_options options) {
  if (!optimized_binary || (!binary && word_count != 0)) return SPV_ERROR_INVALID_POINTER;
  if (optimizer->lost_a_recipe) return SPV_ERROR_INTERNAL;
  return compat::guarded([&] {
    spv_optimizer_options_t settings = options ? *options : spv_optimizer_options_t{};
    settings.optimize.env = optimizer->env;
    settings.optimize.preserve_interface = optimizer->preserve_interface;
    const auto output = optimize({binary, word_count}, optimizer->pipeline, settings.optimize);
    if (!output) return report(*optimizer, output.error());
    *optimized_binary = compat::new_binary(*output);
    return SPV_SUCCESS;
  });
}
