// The optimizer's C interface.
#include "adapter.hpp"

using namespace spur;

struct spv_optimizer_t {
  TargetEnv env;
  Pipeline pipeline;
  spv_message_consumer consumer = nullptr;
  // The functions that register a recipe cannot return their failure, so the run does.
  bool lost_a_recipe = false;
};

namespace {

spv_result_t report(const spv_optimizer_t& optimizer, const Diagnostic& error) {
  const spv_position_t position = compat::to_c(error.position);
  if (optimizer.consumer)
    optimizer.consumer(compat::level_of(error), "input", &position, error.message.c_str());
  return compat::to_c(error.kind);
}

bool register_flags(spv_optimizer_t& optimizer, std::span<const char*> flags,
                    bool preserve_interface) {
  const spv_result_t result = compat::guarded([&] {
    for (const char* flag : flags) {
      if (const auto error = optimizer.pipeline.add(flag, preserve_interface))
        return report(optimizer, *error);
    }
    return SPV_SUCCESS;
  });
  return result == SPV_SUCCESS;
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
  return register_flags(*optimizer, {&flag, 1}, false);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags,
                                         size_t flag_count) {
  return register_flags(*optimizer, {flags, flag_count}, false);
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t* optimizer,
                                                                    const char** flags,
                                                                    size_t flag_count) {
  return register_flags(*optimizer, {flags, flag_count}, true);
}

spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* binary, size_t word_count,
                             spv_binary* optimized_binary, spv_optimizer_options options) {
  if (!optimized_binary || (!binary && word_count != 0)) return SPV_ERROR_INVALID_POINTER;
  if (optimizer->lost_a_recipe) return SPV_ERROR_INTERNAL;
  return compat::guarded([&] {
    spv_optimizer_options_t settings = options ? *options : spv_optimizer_options_t{};
    settings.optimize.env = optimizer->env;
    settings.optimize.validation.extra_rules = false;
    settings.optimize.on_warning = [optimizer](std::string_view text) {
      const spv_position_t nowhere{};
      if (optimizer->consumer)
        optimizer->consumer(SPV_MSG_WARNING, "input", &nowhere, std::string(text).c_str());
    };
    const auto output = optimize({binary, word_count}, optimizer->pipeline, settings.optimize);
    if (!output) return report(*optimizer, output.error());
    *optimized_binary = compat::new_binary(*output);
    return SPV_SUCCESS;
  });
}
