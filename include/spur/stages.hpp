// Optimizes the stages of a graphics pipeline together. Any number of threads may call it at once.
#pragma once

#include "spur/check.hpp"
#include "spur/specialize.hpp"

namespace spur {

// A module with one or more vertex, tessellation, geometry, task, mesh or fragment shaders.
struct StageModule {
  std::string name;  // For messages, such as its file's.
  std::vector<uint32_t> words;
};

// Every graphics entry point is a stage, unless it gives way to another of its kind: one that is
// named here, or the only one of its module. A module of which several are named gives only those.
struct StageChoice {
  std::vector<std::string> entry_points;
  // Removes the graphics entry points that are no stages. Otherwise, those that fit a stage go on
  // fitting it, which leaves less to gain.
  bool drop_others = false;
};

struct StageSize {
  // What it hands to the next of the given stages; 0 for the last.
  uint32_t locations = 0;
  uint32_t components = 0;
  // Of its whole module; 0 if an earlier stage has the same module.
  uint32_t instructions = 0;
};

struct OptimizedStage {
  size_t index = 0;  // Among the modules as they were given. Several stages may have the same.
  std::string kind;  // As in "vertex" and "tessellation control".
  StageModule module;
  StageSize before;
  StageSize after;
};

// Takes the modules in any order, and gives the stages in the pipeline's. The results fit each
// other, but no longer the modules that they came from.
//
// `passes` run on each stage: those up to the last recipe, or else -O, before the stages meet, and
// the others at the end. Each of `settings` applies to the stages that have its constant, of which
// there must be one.
SPUR_API Result<std::vector<OptimizedStage>> optimize_stages(
    std::span<const StageModule> stages, const Pipeline& passes = {},
    const OptimizeOptions& options = {}, std::span<const SpecSetting> settings = {},
    const StageChoice& choice = {});

// A table with a line for each stage, and one for their sum.
SPUR_API std::string summarize(std::span<const OptimizedStage> stages);

// Like check(), but each stage is fed by the one before it, so what passes between them may differ.
// `before` gets the `settings`, and all other specialization constants keep their defaults. The
// stages may come in any order. A difference's entry point is that of its stage.
SPUR_API Result<CheckReport> check_stages(std::span<const StageModule> before,
                                          std::span<const StageModule> after,
                                          const CheckOptions& options = {},
                                          std::span<const SpecSetting> settings = {},
                                          const StageChoice& choice = {});

}  // namespace spur
