// Which stage each module is, and what each is given. All of it throws Failures.
#pragma once

#include "grammar/grammar.hpp"
#include "spur/stages.hpp"
#include "support/failure.hpp"

namespace spur::pipeline {

struct OrderedStage {
  size_t index;
  ExecutionModel model;
  std::vector<SpecSetting> settings = {};  // Those whose constant it has.
};

// In the pipeline's order. Fails unless they make a pipeline, or a stretch of one.
std::vector<OrderedStage> order_stages(std::span<const StageModule> stages,
                                       std::span<const SpecSetting> settings);

std::string_view kind_of(ExecutionModel model);

// Puts the stage's name before the message of a failure.
template <typename Work>
auto in_stage(const StageModule& stage, Work&& work) {
  try {
    return work();
  } catch (Failure& failure) {
    failure.diagnostic.message.insert(0, stage.name + ": ");
    throw;
  }
}

}  // namespace spur::pipeline
