#include <algorithm>

#include "ir/writer.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/validation.hpp"
#include "pipeline/link.hpp"
#include "pipeline/stage_order.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"

namespace spur {
namespace {

using namespace pipeline;
using namespace specializing;

// The user's passes, around the work on the links.
struct Phases {
  explicit Phases(const Pipeline& passes) {
    const Pipeline whole = with_a_recipe(passes);
    const std::span<const Pipeline::Step> steps = whole.steps();
    const size_t count = steps.rend() - std::find_if(steps.rbegin(), steps.rend(), is_recipe);
    append(first, steps.first(count));
    append(between, steps[count - 1].pass->flag == "-Os" ? "-Os" : "-O");
    append(last, steps.subspan(count));
  }

  Pipeline first;
  Pipeline between;
  Pipeline last;
};

StageSize measure(std::span<const uint32_t> words, bool has_next_stage) {
  StageSize size{.instructions = static_cast<uint32_t>(binary::View(words).instructions().size())};
  if (!has_next_stage) return size;
  const std::unique_ptr<ir::Module> module = load_module(words);
  const Interface outputs(*module, StorageClass::Output);
  size.locations = outputs.location_count();
  size.components = outputs.component_count();
  return size;
}

class StageOptimizer {
 public:
  StageOptimizer(const Pipeline& passes, const OptimizeOptions& options)
      : phases_(passes), options_(options), quiet_(options) {
    // What the first run had to say would be said again in each round.
    quiet_.on_warning = quiet_.on_idle_flag = nullptr;
    quiet_.validate_input = quiet_.validate_output = false;
  }

  std::vector<OptimizedStage> run(std::span<const StageModule> given,
                                  std::span<const SpecSetting> settings) {
    for (const OrderedStage& stage : order_stages(given, settings))
      begin(given[stage.index], stage, stages_.size() + 1 < given.size());
    for (size_t later = 1; later < stages_.size(); ++later) check_match(later);
    // What is dead travels backwards and what is constant forwards. Each change takes away a
    // variable or a number, so this ends.
    for (bool changed = true; changed;) {
      changed = false;
      for (size_t later = stages_.size() - 1; later > 0; --later) {
        while (edit_link(later, prune)) changed = true;
      }
    }
    for (size_t later = 1; later < stages_.size(); ++later) {
      edit_link(later, pack);
      edit_link(later, close_gaps);
    }
    for (size_t i = 0; i < stages_.size(); ++i)
      finish(stages_[i], given[stages_[i].index], i + 1 < stages_.size());
    return std::move(stages_);
  }

 private:
  OptimizeOptions options_for(const StageModule& stage) const {
    OptimizeOptions own = options_;
    for (auto* tell : {&own.on_warning, &own.on_idle_flag}) {
      if (*tell)
        *tell = [name = stage.name, tell = *tell](std::string_view text) {
          tell(fmt::format("{}: {}", name, text));
        };
    }
    return own;
  }

  void begin(const StageModule& given, const OrderedStage& stage, bool has_next_stage) {
    in_stage(given, [&] {
      const OptimizeOptions own = options_for(given);
      validate_input(given.words, phases_.first, own);
      stages_.push_back(
          {stage.index,
           std::string(kind_of(stage.model)),
           {given.name, specialize_valid(given.words, stage.settings, phases_.first, own)},
           measure(given.words, has_next_stage)});
      // What follows takes the stages to be valid.
      OptimizeOptions strict = quiet_;
      strict.validate_input = !options_.validate_input;
      validate_input(stages_.back().module.words, phases_.first, strict);
    });
  }

  void check_match(size_t later) const {
    const StageModule& writer = stages_[later - 1].module;
    const StageModule& reader = stages_[later].module;
    const std::unique_ptr<ir::Module> first = load_module(writer.words);
    const std::unique_ptr<ir::Module> second = load_module(reader.words);
    const Interface outputs(*first, StorageClass::Output);
    const Interface inputs(*second, StorageClass::Input);
    if (const auto mismatch = find_mismatch(outputs, writer.name, inputs, reader.name))
      fail(ErrorKind::InvalidArgument, "the stages do not match: {}", *mismatch);
    const bool is_task = outputs.entry_point.model() == ExecutionModel::TaskNV;
    if ((!outputs.is_complete || !inputs.is_complete) && !is_task && options_.on_warning)
      options_.on_warning(fmt::format(
          "what '{}' hands to '{}' stays as it is: {} has a variable whose locations are not known "
          "now, or an extension that bears on them",
          writer.name, reader.name, outputs.is_complete ? "the second" : "the first"));
  }

  bool edit_link(size_t later, bool (*edit)(const Link&)) {
    StageModule* const pair[] = {&stages_[later - 1].module, &stages_[later].module};
    const std::unique_ptr<ir::Module> modules[] = {load_module(pair[0]->words),
                                                   load_module(pair[1]->words)};
    if (!edit(Link(*modules[0], *modules[1]))) return false;
    for (const int side : {0, 1}) {
      modules[side]->edited = true;
      pair[side]->words = in_stage(*pair[side], [&] {
        return value_of(
            optimize(ir::write(*modules[side], options_.max_id_bound), phases_.between, quiet_));
      });
    }
    return true;
  }

  void finish(OptimizedStage& stage, const StageModule& given, bool has_next_stage) const {
    in_stage(given, [&] {
      std::vector<uint32_t>& words = stage.module.words;
      if (options_.validate_output || options_.validate_after_each_pass)
        RunValidation(given.words, phases_.first, options_)
            .check_result(words, "optimizing the stages together");
      OptimizeOptions own = options_for(given);
      own.validate_input = false;
      if (!phases_.last.steps().empty()) words = value_of(optimize(words, phases_.last, own));
      stage.after = measure(words, has_next_stage);
    });
  }

  const Phases phases_;
  const OptimizeOptions& options_;
  OptimizeOptions quiet_;
  std::vector<OptimizedStage> stages_;
};

}  // namespace

Result<std::vector<OptimizedStage>> optimize_stages(std::span<const StageModule> stages,
                                                    const Pipeline& passes,
                                                    const OptimizeOptions& options,
                                                    std::span<const SpecSetting> settings) {
  return catch_failures([&] { return StageOptimizer(passes, options).run(stages, settings); });
}

std::string summarize(std::span<const OptimizedStage> stages) {
  std::string text = fmt::format("{:<23}  {:>10}  {:>10}  {:>16}\n", "stage", "locations",
                                 "components", "instructions");
  const auto add_line = [&](std::string_view kind, StageSize before, StageSize after,
                            bool hands_on) {
    const auto change = [&](uint32_t StageSize::*field) {
      return fmt::format("{} -> {}", before.*field, after.*field);
    };
    text += fmt::format(
        "{:<23}  {:>10}  {:>10}  {:>16}\n", kind, hands_on ? change(&StageSize::locations) : "",
        hands_on ? change(&StageSize::components) : "", change(&StageSize::instructions));
  };
  StageSize before;
  StageSize after;
  for (const OptimizedStage& stage : stages) {
    add_line(stage.kind, stage.before, stage.after, &stage != &stages.back());
    for (const auto field :
         {&StageSize::locations, &StageSize::components, &StageSize::instructions}) {
      before.*field += stage.before.*field;
      after.*field += stage.after.*field;
    }
  }
  add_line("total", before, after, true);
  return text;
}

}  // namespace spur
