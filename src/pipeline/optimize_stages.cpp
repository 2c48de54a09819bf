#include <algorithm>

#include "edit/interface.hpp"
#include "ir/writer.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/validation.hpp"
#include "pipeline/left_out.hpp"
#include "pipeline/link.hpp"
#include "pipeline/stage_order.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"

namespace spur {
namespace {

using namespace pipeline;
using namespace specializing;

// Each of these optimizes whole stages, and may change only one variable.
constexpr uint32_t kMostCostlyRounds = 4;
constexpr uint32_t kMostSweeps = 8;
constexpr uint32_t kMostPrunings = 16;
// To tell whether one of them fits may take a walk of its module.
constexpr size_t kMostLeftOut = 256;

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

using Edit = std::function<bool(const Link&)>;

// Two neighbours, ready to be edited.
class LoadedPair {
 public:
  LoadedPair(std::span<const StageModule> modules, const OrderedStage& earlier,
             const OrderedStage& later) {
    for (const size_t index : {earlier.index, later.index}) {
      if (!modules_.contains(index)) modules_[index] = load_module(modules[index].words);
    }
    earlier_ = earlier.entry_point_in(*modules_[earlier.index]);
    later_ = later.entry_point_in(*modules_[later.index]);
  }

  const auto& modules() const { return modules_; }
  Interface outputs() const { return {earlier_, StorageClass::Output}; }
  Interface inputs() const { return {later_, StorageClass::Input}; }
  Link link(const LinkRules& rules) const { return {earlier_, later_, rules}; }

 private:
  std::map<size_t, std::unique_ptr<ir::Module>> modules_;  // One, if it has both.
  ir::EntryPoint earlier_;
  ir::EntryPoint later_;
};

// What passes between two stages, once it is packed.
struct Footprint {
  uint32_t locations;
  uint32_t components;
  uint32_t last_location;
};

bool saves_locations(Footprint before, Footprint after) {
  return after.locations < before.locations && after.last_location <= before.last_location;
}

bool saves_components(Footprint before, Footprint after) {
  return after.components < before.components && after.locations <= before.locations &&
         after.last_location <= before.last_location;
}

class StageOptimizer {
 public:
  StageOptimizer(std::span<const StageModule> given, const StageChoice& choice,
                 const Pipeline& passes, const OptimizeOptions& options)
      : given_(given),
        lineup_(order_stages(given, choice.entry_points)),
        drops_others_(choice.drop_others),
        phases_(passes),
        options_(options),
        quiet_(options) {
    // What the first run had to say would be said again in each round.
    quiet_.on_warning = quiet_.on_idle_flag = nullptr;
    quiet_.validate_input = quiet_.validate_output = false;
  }

  std::vector<OptimizedStage> run(std::span<const SpecSetting> settings) {
    const std::vector<std::vector<SpecSetting>> shares = share_out(settings, given_);
    for (size_t i = 0; i < given_.size(); ++i) begin(i, shares[i]);
    for (size_t later = 1; later < stages_.size(); ++later) {
      check_match(later);
      rules_[later] = {options_.strict_float, places_needed_by_others(later)};
    }
    prune_all();
    for (uint32_t round = 0; round < kMostCostlyRounds && try_costly_edits(); ++round) prune_all();
    if (is_cut_short_ && options_.on_warning)
      options_.on_warning(
          "some unused outputs may stay: removing them has reached its limit of rounds");
    for (size_t later = 1; later < stages_.size(); ++later) {
      attempt(later, relabel_steady_signals, saves_locations);
      edit_link(later, pack);
      edit_link(later, close_gaps);
    }
    for (size_t i = 0; i < given_.size(); ++i) finish(modules_[i].words, given_[i]);
    std::vector<OptimizedStage> results;
    for (size_t i = 0; i < stages_.size(); ++i) {
      const OrderedStage& stage = stages_[i];
      results.push_back({stage.index, std::string(kind_of(stage.model)), modules_[stage.index],
                         measure(given_, i), measure(modules_, i)});
    }
    return results;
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

  std::vector<uint32_t> without_other_stages(size_t index) const {
    const std::unique_ptr<ir::Module> module = load_module(given_[index].words);
    for (const OrderedStage& other : lineup_.left_out) {
      if (other.index == index) remove_entry_point(other.entry_point_in(*module));
    }
    return ir::write(*module, options_.max_id_bound);
  }

  void begin(size_t index, std::span<const SpecSetting> settings) {
    const StageModule& given = given_[index];
    in_stage(given, [&] {
      const OptimizeOptions own = options_for(given);
      validate_input(given.words, phases_.first, own);
      const std::vector<uint32_t> words = drops_others_ ? without_other_stages(index) : given.words;
      modules_.push_back({given.name, specialize_valid(words, settings, phases_.first, own)});
      // What follows takes the stages to be valid.
      OptimizeOptions strict = quiet_;
      strict.validate_input = !options_.validate_input;
      validate_input(modules_.back().words, phases_.first, strict);
    });
  }

  LoadedPair load(std::span<const StageModule> modules, size_t later) const {
    return {modules, stages_[later - 1], stages_[later]};
  }

  // For messages. Those of one module go by their entry points.
  std::string name_of_stage(size_t number, size_t neighbour) const {
    const OrderedStage& stage = stages_[number];
    const std::string& file = given_[stage.index].name;
    return stage.index == stages_[neighbour].index ? fmt::format("{}:{}", file, stage.name) : file;
  }

  void check_match(size_t later) const {
    const std::string writer = name_of_stage(later - 1, later);
    const std::string reader = name_of_stage(later, later - 1);
    const LoadedPair pair = load(modules_, later);
    const Interface outputs = pair.outputs();
    const Interface inputs = pair.inputs();
    if (const auto mismatch = find_mismatch(outputs, writer, inputs, reader))
      fail(ErrorKind::InvalidArgument, "the stages do not match: {}", *mismatch);
    const bool is_task = outputs.entry_point.model() == ExecutionModel::TaskNV;
    if ((!outputs.is_complete || !inputs.is_complete) && !is_task && options_.on_warning)
      options_.on_warning(fmt::format(
          "what '{}' hands to '{}' stays as it is: {} has a variable whose locations are not known "
          "now, or an extension that bears on them",
          writer, reader, outputs.is_complete ? "the second" : "the first"));
  }

  // Whoever ships a module may use any of its entry points, so what fits a stage must still fit.
  std::set<Place> places_needed_by_others(size_t later) const {
    std::set<Place> places;
    if (drops_others_ || lineup_.left_out.empty()) return places;
    const LoadedPair pair = load(modules_, later);
    const Interface outputs = pair.outputs();
    const Interface inputs = pair.inputs();
    if (lineup_.left_out.size() > kMostLeftOut) {
      if (options_.on_warning)
        options_.on_warning(fmt::format(
            "what '{}' hands to '{}' stays as it is unless the other graphics entry points are "
            "dropped: there are over {}",
            name_of_stage(later - 1, later), name_of_stage(later, later - 1), kMostLeftOut));
      return all_places(outputs, inputs);
    }
    std::map<size_t, std::unique_ptr<ir::Module>> loaded;
    for (const OrderedStage& other : lineup_.left_out) {
      std::unique_ptr<ir::Module>& module = loaded[other.index];
      if (!module) module = load_module(modules_[other.index].words);
      std::set<Place> needed = places_needed_by(other.entry_point_in(*module), outputs, inputs);
      if (!needed.empty() && options_.on_warning)
        options_.on_warning(fmt::format(
            "{}: the {} shader '{}' fits this pipeline too, so the variables that it needs stay as "
            "they are unless it is dropped",
            given_[other.index].name, kind_of(other.model), other.name));
      places.merge(needed);
    }
    return places;
  }

  bool edit_link(size_t later, const Edit& edit) {
    const LoadedPair pair = load(modules_, later);
    if (!edit(pair.link(rules_[later]))) return false;
    for (const auto& [index, module] : pair.modules()) {
      module->edited = true;
      const std::vector<uint32_t> edited = ir::write(*module, options_.max_id_bound);
      modules_[index].words = in_stage(
          modules_[index], [&] { return value_of(optimize(edited, phases_.between, quiet_)); });
    }
    return true;
  }

  bool prune_link(size_t later) {
    uint32_t count = 0;
    while (count < kMostPrunings && edit_link(later, prune)) ++count;
    return count != 0;
  }

  // What is dead travels backwards and what is constant forwards.
  void prune_all() {
    is_cut_short_ = false;
    for (uint32_t sweep = 0; sweep < kMostSweeps; ++sweep) {
      bool changed = false;
      for (size_t later = stages_.size() - 1; later > 0; --later) changed |= prune_link(later);
      if (!changed) return;
    }
    is_cut_short_ = true;
  }

  Footprint footprint_of(std::span<const StageModule> modules, size_t later) const {
    const LoadedPair pair = load(modules, later);
    pack(pair.link(rules_[later]));
    close_gaps(pair.link(rules_[later]));
    const Interface outputs = pair.outputs();
    Footprint footprint{outputs.location_count(), outputs.component_count(), 0};
    for (const Varying& output : outputs.varyings) {
      for (const Cell& cell : output.cells)
        footprint.last_location = std::max(footprint.last_location, cell.place.location);
    }
    return footprint;
  }

  // Takes the edit back unless it pays.
  bool attempt(size_t later, const Edit& edit, bool (*pays)(Footprint before, Footprint after)) {
    std::vector<StageModule> before = modules_;
    if (!edit_link(later, edit)) return false;
    prune_link(later);
    if (pays(footprint_of(before, later), footprint_of(modules_, later))) return true;
    modules_ = std::move(before);
    return false;
  }

  bool try_indexed_groups(size_t later) {
    const auto try_together = [&](std::span<const Place> groups) {
      return attempt(
          later, [&](const Link& link) { return spell_out_indexes(link, groups); },
          saves_locations);
    };
    const std::vector<Place> groups =
        find_indexed_groups(load(modules_, later).link(rules_[later]));
    bool changed = false;
    for (const Place& group : groups) changed |= try_together({&group, 1});
    return changed || (groups.size() > 1 && try_together(groups));
  }

  bool try_costly_edits() {
    bool changed = false;
    for (size_t later = stages_.size() - 1; later > 0; --later) {
      changed |= try_indexed_groups(later);
      changed |= attempt(later, move_arithmetic_back, saves_components);
    }
    return changed;
  }

  void finish(std::vector<uint32_t>& words, const StageModule& given) const {
    in_stage(given, [&] {
      if (options_.validate_output || options_.validate_after_each_pass)
        RunValidation(given.words, phases_.first, options_)
            .check_result(words, "optimizing the stages together");
      OptimizeOptions own = options_for(given);
      own.validate_input = false;
      if (!phases_.last.steps().empty()) words = value_of(optimize(words, phases_.last, own));
    });
  }

  StageSize measure(std::span<const StageModule> modules, size_t number) const {
    const OrderedStage& stage = stages_[number];
    const std::span<const uint32_t> words = modules[stage.index].words;
    StageSize size;
    if (&*std::ranges::find(stages_, stage.index, &OrderedStage::index) == &stage)
      size.instructions = static_cast<uint32_t>(binary::View(words).instructions().size());
    if (number + 1 == stages_.size()) return size;
    const std::unique_ptr<ir::Module> module = load_module(words);
    const Interface outputs(stage.entry_point_in(*module), StorageClass::Output);
    size.locations = outputs.location_count();
    size.components = outputs.component_count();
    return size;
  }

  const std::span<const StageModule> given_;
  const Lineup lineup_;
  const std::vector<OrderedStage>& stages_ = lineup_.stages;
  const bool drops_others_;
  const Phases phases_;
  const OptimizeOptions& options_;
  OptimizeOptions quiet_;
  bool is_cut_short_ = false;  // The last prune_all() was still finding work when it stopped.
  std::vector<LinkRules> rules_ = std::vector<LinkRules>(stages_.size());  // By the later stage.
  std::vector<StageModule> modules_;                                       // As `given_` are now.
};

}  // namespace

Result<std::vector<OptimizedStage>> optimize_stages(std::span<const StageModule> stages,
                                                    const Pipeline& passes,
                                                    const OptimizeOptions& options,
                                                    std::span<const SpecSetting> settings,
                                                    const StageChoice& choice) {
  return catch_failures(
      [&] { return StageOptimizer(stages, choice, passes, options).run(settings); });
}

std::string summarize(std::span<const OptimizedStage> stages) {
  std::string text = fmt::format("{:<23}  {:>10}  {:>10}  {:>16}\n", "stage", "locations",
                                 "components", "instructions");
  const auto add_line = [&](std::string_view kind, StageSize before, StageSize after,
                            bool hands_on) {
    const auto change = [&](uint32_t StageSize::*field) {
      return fmt::format("{} -> {}", before.*field, after.*field);
    };
    text += fmt::format("{:<23}  {:>10}  {:>10}  {:>16}\n", kind,
                        hands_on ? change(&StageSize::locations) : "",
                        hands_on ? change(&StageSize::components) : "",
                        before.instructions != 0 ? change(&StageSize::instructions) : "");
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
