// The optimizer. Any number of threads may call it at once, and share a pipeline and options.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/target_env.hpp"
#include "spur/validate.hpp"

namespace spur {

struct OptimizeOptions {
  TargetEnv env = kDefaultTargetEnv;
  // The output's id bound may not exceed this.
  uint32_t max_id_bound = 0x3FFFFF;
  // Keeps variables with a descriptor set or a binding, even if they are unused.
  bool preserve_bindings = false;
  // Keeps specialization constants that have a SpecId, even if they are unused.
  bool preserve_spec_constants = false;
  // Keeps every variable that an entry point lists.
  bool preserve_interface = false;
  // Allows no rewrite that could change a floating-point result.
  bool strict_float = false;

  // Fails on an invalid module, instead of optimizing it as well as possible.
  bool validate_input = true;
  // Fail if the passes made a valid module invalid: at the end, or after each one.
  bool validate_output = false;
  bool validate_after_each_pass = false;
  // A pipeline with --legalize-hlsl implies before_hlsl_legalization.
  ValidateOptions validation;

  // Runs only this many passes, for finding the one that upsets a driver. A recipe counts as the
  // steps that it takes on each function.
  uint32_t bisect_limit = UINT32_MAX;
  // Called if that limit left something out, with the last pass that ran, which is empty if none
  // did, and what it ran on, as in "function 'main' at sky.frag:12" or "the whole module".
  std::function<void(std::string_view last_pass, std::string_view place)> on_bisect_stop;

  // Called before each pass with its flag, and after the last with an empty one.
  std::function<void(std::string_view flag, std::span<const uint32_t> module)> on_snapshot;
  // Called at the end, once for each step that ran, with its total time.
  std::function<void(std::string_view step, std::chrono::nanoseconds time)> on_timing;
  // Told of each rewrite that was asked for, but left undone because it would pass a limit.
  std::function<void(std::string_view message)> on_warning;
  // Told of each flag that cannot have its effect on this module, as when it names an absent
  // SpecId.
  std::function<void(std::string_view message)> on_idle_flag;
};

struct PassDescription {
  std::string_view flag;      // With its dashes, as in "--ccp" and "-O".
  std::string_view argument;  // As in "<n>", or "[<n>]" if it is optional; empty for none.
  std::string_view summary;
};

// Every pass and recipe, in order of flag.
SPUR_API std::vector<PassDescription> describe_passes();

struct PassInfo;

// A sequence of passes and recipes.
class Pipeline {
 public:
  struct Step {
    const PassInfo* pass;
    std::string argument;
    bool preserve_interface = false;
  };

  // Appends the pass that `flag` names, as in "-O" or "--scalar-replacement=50". If there is none,
  // or its argument is wrong, says why and changes nothing.
  [[nodiscard]] SPUR_API std::optional<Diagnostic> add(std::string_view flag);
  // The same, and can set OptimizeOptions::preserve_interface for this step alone.
  [[nodiscard]] SPUR_API std::optional<Diagnostic> add(std::string_view flag,
                                                       bool preserve_interface);

  std::span<const Step> steps() const { return steps_; }

 private:
  std::vector<Step> steps_;
};

// `module` may have either byte order; the result has the host's.
SPUR_API Result<std::vector<uint32_t>> optimize(std::span<const uint32_t> module,
                                                const Pipeline& pipeline,
                                                const OptimizeOptions& options = {});

}  // namespace spur
