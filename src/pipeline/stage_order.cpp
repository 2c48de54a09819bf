#include "pipeline/stage_order.hpp"

#include <algorithm>
#include <set>

#include "specialize/constants.hpp"

namespace spur::pipeline {
namespace {

using enum ExecutionModel;

constexpr std::pair<ExecutionModel, std::string_view> kKinds[] = {
    {TaskNV, "task"},
    {TaskEXT, "task"},
    {MeshNV, "mesh"},
    {MeshEXT, "mesh"},
    {Vertex, "vertex"},
    {TessellationControl, "tessellation control"},
    {TessellationEvaluation, "tessellation evaluation"},
    {Geometry, "geometry"},
    {Fragment, "fragment"}};

size_t rank_of(ExecutionModel model) {
  return std::ranges::find(kKinds, model, [](const auto& kind) { return kind.first; }) - kKinds;
}

// Its entry points that could be stages.
std::vector<OrderedStage> offers_of(const StageModule& given, size_t index) {
  const std::unique_ptr<ir::Module> module = specializing::load_module(given.words);
  std::vector<OrderedStage> offers;
  ir::EntryPoint other;
  for (const auto entry_point : module->section<ir::EntryPoint>(Section::EntryPoints)) {
    if (rank_of(entry_point.model()) == std::size(kKinds)) {
      other = entry_point;
    } else {
      offers.push_back({index, entry_point.model(), entry_point.name()});
    }
  }
  if (!offers.empty()) return offers;
  if (!other) fail(ErrorKind::InvalidArgument, "the module has no entry point");
  fail(ErrorKind::InvalidArgument, "a {} shader is no stage of a graphics pipeline",
       grammar::name(OperandKind::ExecutionModel, raw(other.model())));
}

class StageChooser {
 public:
  StageChooser(std::span<const StageModule> modules, std::span<const std::string> entry_points)
      : modules_(modules), entry_points_(entry_points) {
    for (size_t i = 0; i < modules.size(); ++i)
      offers_.push_back(in_stage(modules[i], [&] { return offers_of(modules[i], i); }));
  }

  Lineup run() const {
    for (const std::string& name : entry_points_) check_name(name);
    std::set<ExecutionModel> settled;
    for (const std::vector<OrderedStage>& offers : offers_) {
      for (const OrderedStage& offer : offers) {
        if (is_certain(offer)) settled.insert(offer.model);
      }
    }
    const auto is_chosen = [&](const OrderedStage& offer) { return is_certain(offer); };
    std::vector<OrderedStage> stages;
    std::vector<OrderedStage> left_out;
    for (const std::vector<OrderedStage>& offers : offers_) {
      const bool gives_only_those = std::ranges::count_if(offers, is_chosen) > 1;
      for (const OrderedStage& offer : offers) {
        const bool is_wanted = !gives_only_those && !settled.contains(offer.model);
        (is_chosen(offer) || is_wanted ? stages : left_out).push_back(offer);
      }
    }
    std::ranges::stable_sort(stages, {},
                             [](const OrderedStage& stage) { return rank_of(stage.model); });
    check_order(stages);
    return {std::move(stages), std::move(left_out)};
  }

 private:
  bool is_alone(const OrderedStage& stage) const { return offers_[stage.index].size() == 1; }
  bool is_certain(const OrderedStage& stage) const {
    return is_alone(stage) || std::ranges::count(entry_points_, stage.name) != 0;
  }

  std::string describe(const OrderedStage& stage) const {
    const std::string& file = modules_[stage.index].name;
    return is_alone(stage) ? fmt::format("'{}'", file)
                           : fmt::format("'{}' of '{}'", stage.name, file);
  }

  void check_name(const std::string& name) const {
    std::string listing;
    for (const std::vector<OrderedStage>& offers : offers_) {
      for (const OrderedStage& offer : offers) {
        if (offer.name == name) return;
        listing += fmt::format("\n  '{}', a {} shader of '{}'", offer.name, kind_of(offer.model),
                               modules_[offer.index].name);
      }
    }
    fail(ErrorKind::InvalidArgument, "no stage has the entry point '{}'; there are:{}", name,
         listing);
  }

  void check_order(std::span<const OrderedStage> stages) const {
    if (stages.size() < 2) fail(ErrorKind::InvalidArgument, "a pipeline needs at least two stages");
    for (size_t i = 1; i < stages.size(); ++i) {
      const OrderedStage& earlier = stages[i - 1];
      const OrderedStage& later = stages[i];
      const char* advice = is_certain(earlier) && is_certain(later)
                               ? ""
                               : "; name the entry points that make the pipeline";
      if (later.model == earlier.model)
        fail(ErrorKind::InvalidArgument, "{} and {} are both {} shaders{}",
             later.index == earlier.index ? fmt::format("'{}'", earlier.name) : describe(earlier),
             describe(later), kind_of(later.model), advice);
      if (!can_follow(later.model, earlier.model))
        fail(ErrorKind::InvalidArgument, "the {} shader {} cannot follow the {} shader {}{}",
             kind_of(later.model), describe(later), kind_of(earlier.model), describe(earlier),
             advice);
    }
    for (size_t i = 0; i < modules_.size(); ++i) {
      if (std::ranges::count(stages, i, &OrderedStage::index) == 0)
        fail(ErrorKind::InvalidArgument, "other modules give all the stages that '{}' has",
             modules_[i].name);
    }
  }

  std::span<const StageModule> modules_;
  std::span<const std::string> entry_points_;
  std::vector<std::vector<OrderedStage>> offers_;
};

}  // namespace

std::string_view kind_of(ExecutionModel model) { return kKinds[rank_of(model)].second; }

bool can_follow(ExecutionModel later, ExecutionModel earlier) {
  switch (later) {
    case MeshNV: return earlier == TaskNV;
    case MeshEXT: return earlier == TaskEXT;
    case TessellationControl: return earlier == Vertex;
    case TessellationEvaluation: return earlier == TessellationControl;
    case Geometry: return one_of(earlier, Vertex, TessellationEvaluation);
    case Fragment:
      return one_of(earlier, Vertex, TessellationEvaluation, Geometry, MeshNV, MeshEXT);
    default: return false;
  }
}

ir::EntryPoint OrderedStage::entry_point_in(ir::Module& module) const {
  for (const auto entry_point : module.section<ir::EntryPoint>(Section::EntryPoints)) {
    if (entry_point.model() == model && entry_point.name() == name) return entry_point;
  }
  fail(ErrorKind::InvalidArgument, "the passes took away the {} shader '{}'", kind_of(model), name);
}

Lineup order_stages(std::span<const StageModule> modules,
                    std::span<const std::string> entry_points) {
  return StageChooser(modules, entry_points).run();
}

std::vector<std::vector<SpecSetting>> share_out(std::span<const SpecSetting> settings,
                                                std::span<const StageModule> modules) {
  std::vector<std::vector<SpecSetting>> shares(modules.size());
  if (settings.empty()) return shares;
  std::vector<bool> is_used(settings.size());
  std::string listings;
  for (size_t index = 0; index < modules.size(); ++index) {
    const StageModule& module = modules[index];
    const specializing::Constants constants(
        *in_stage(module, [&] { return specializing::load_module(module.words); }));
    listings += fmt::format("\n{}: {}", module.name, constants.listing());
    for (size_t i = 0; i < settings.size(); ++i) {
      if (!constants.has(settings[i].constant)) continue;
      shares[index].push_back(settings[i]);
      is_used[i] = true;
    }
  }
  for (size_t i = 0; i < settings.size(); ++i) {
    if (!is_used[i])
      fail(ErrorKind::InvalidArgument, "no stage has the specialization constant '{}'{}",
           settings[i].constant, listings);
  }
  return shares;
}

}  // namespace spur::pipeline
