// Which entry points are the stages, and what each module is given. All of it throws Failures.
#pragma once

#include "ir/ops.hpp"
#include "spur/stages.hpp"
#include "support/failure.hpp"

namespace spur::pipeline {

struct OrderedStage {
  ir::EntryPoint entry_point_in(ir::Module& module) const;

  size_t index;  // Of its module.
  ExecutionModel model;
  std::string name;
};

struct Lineup {
  std::vector<OrderedStage> stages;    // In the pipeline's order.
  std::vector<OrderedStage> left_out;  // The other graphics entry points.
};

// Fails unless they make a pipeline, or a stretch of one, to which each module gives a stage.
// `entry_points` are as in StageChoice.
Lineup order_stages(std::span<const StageModule> modules,
                    std::span<const std::string> entry_points);

// For each module, the settings whose constant it has.
std::vector<std::vector<SpecSetting>> share_out(std::span<const SpecSetting> settings,
                                                std::span<const StageModule> modules);

std::string_view kind_of(ExecutionModel model);
bool can_follow(ExecutionModel later, ExecutionModel earlier);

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
