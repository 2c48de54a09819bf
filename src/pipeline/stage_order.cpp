#include "pipeline/stage_order.hpp"

#include <algorithm>

#include "binary/view.hpp"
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

ExecutionModel model_of(const StageModule& stage) {
  const binary::View view(stage.words);
  std::vector<ExecutionModel> models;
  for (const binary::InstView& inst : view.instructions()) {
    if (inst.op() == Op::EntryPoint) models.push_back(static_cast<ExecutionModel>(inst.word(1)));
  }
  if (models.size() != 1)
    fail(ErrorKind::InvalidArgument, "a stage's module needs one entry point, and this has {}",
         models.size());
  if (rank_of(models[0]) == std::size(kKinds))
    fail(ErrorKind::InvalidArgument, "a {} shader is no stage of a graphics pipeline",
         grammar::name(OperandKind::ExecutionModel, raw(models[0])));
  return models[0];
}

void share_out(std::span<const SpecSetting> settings, std::span<const StageModule> stages,
               std::span<OrderedStage> ordered) {
  std::vector<bool> is_used(settings.size());
  std::string listings;
  for (OrderedStage& each : ordered) {
    const StageModule& stage = stages[each.index];
    const specializing::Constants constants(
        *in_stage(stage, [&] { return specializing::load_module(stage.words); }));
    listings += fmt::format("\n{}: {}", stage.name, constants.listing());
    for (size_t i = 0; i < settings.size(); ++i) {
      if (!constants.has(settings[i].constant)) continue;
      each.settings.push_back(settings[i]);
      is_used[i] = true;
    }
  }
  for (size_t i = 0; i < settings.size(); ++i) {
    if (!is_used[i])
      fail(ErrorKind::InvalidArgument, "no stage has the specialization constant '{}'{}",
           settings[i].constant, listings);
  }
}

}  // namespace

std::string_view kind_of(ExecutionModel model) { return kKinds[rank_of(model)].second; }

std::vector<OrderedStage> order_stages(std::span<const StageModule> stages,
                                       std::span<const SpecSetting> settings) {
  std::vector<OrderedStage> ordered;
  for (size_t i = 0; i < stages.size(); ++i)
    ordered.push_back({i, in_stage(stages[i], [&] { return model_of(stages[i]); })});
  if (stages.size() < 2) fail(ErrorKind::InvalidArgument, "a pipeline needs at least two stages");
  std::ranges::stable_sort(ordered, {},
                           [](const OrderedStage& stage) { return rank_of(stage.model); });
  for (size_t i = 1; i < ordered.size(); ++i) {
    const OrderedStage& earlier = ordered[i - 1];
    const OrderedStage& later = ordered[i];
    if (later.model == earlier.model)
      fail(ErrorKind::InvalidArgument, "'{}' and '{}' are both {} shaders",
           stages[earlier.index].name, stages[later.index].name, kind_of(later.model));
    if (!can_follow(later.model, earlier.model))
      fail(ErrorKind::InvalidArgument, "the {} shader '{}' cannot follow the {} shader '{}'",
           kind_of(later.model), stages[later.index].name, kind_of(earlier.model),
           stages[earlier.index].name);
  }
  if (!settings.empty()) share_out(settings, stages, ordered);
  return ordered;
}

}  // namespace spur::pipeline
