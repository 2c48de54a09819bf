// Optimizes the stages of a graphics pipeline together. Any number of threads may call it at once.
#pragma once

#include "spur/check.hpp"
#include "spur/specialize.hpp"

namespace spur {

// A module with one entry point: a vertex, tessellation, geometry, task, mesh or fragment shader.
struct StageModule {
  std::string name;  // For messages, such as its file's.
  std::vector<uint32_t> words;
};

struct StageSize {
  // What it hands to the next of the given stages; 0 for the last.
  uint32_t locations = 0;
  uint32_t components = 0;
  uint32_t instructions = 0;
};

struct OptimizedStage {
  size_t index = 0;  // Among the stages as they were given.
  std::string kind;  // As in "vertex" and "tessellation control".
  StageModule module;
  StageSize before;
  StageSize after;
};

// Takes the stages in any order, and gives them in the pipeline's. The results fit each other, but
// no longer the modules that they came from.
//
// `passes` run on each stage: those up to the last recipe, or else -O, before the stages meet, and
// the others at the end. Each of `settings` applies to the stages that have its constant, of which
// there must be one.
SPUR_API Result<std::vector<OptimizedStage>> optimize_stages(
    std::span<const StageModule> stages, const Pipeline& passes = {},
    const OptimizeOptions& options = {}, std::span<const SpecSetting> settings = {});

// A table with a line for each stage, and one for their sum.
SPUR_API std::string summarize(std::span<const OptimizedStage> stages);

// Like check(), but each stage is fed by the one before it, so what passes between them may differ.
// `before` gets the `settings`, and all other specialization constants keep their defaults. The
// stages may come in any order. A difference's entry point is that of its stage.
SPUR_API Result<CheckReport> check_stages(std::span<const StageModule> before,
                                          std::span<const StageModule> after,
                                          const CheckOptions& options = {},
                                          std::span<const SpecSetting> settings = {});

}  // namespace spur
