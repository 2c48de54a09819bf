#include "pipeline/blends.hpp"

#include <algorithm>

#include "edit/declarations.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kCorners = 3;
constexpr uint32_t kMostLoads = 32;

bool declares_triangles(EntryPoint stage) {
  for (const Use use : stage.function().uses()) {
    const auto declaration = use.user().as<ModeDeclaration>();
    if (declaration && declaration.mode() == ExecutionMode::Triangles) return true;
  }
  return false;
}

// Only for triangles do its three lanes add up to 1. Either tessellation stage may say so.
Variable barycentric_coordinates(EntryPoint earlier, EntryPoint later) {
  Variable found;
  if (later.model() != ExecutionModel::TessellationEvaluation ||
      !(declares_triangles(later) || declares_triangles(earlier)))
    return found;
  later.for_each_id([&](Inst listed) {
    if (decoration_value(listed, Decoration::BuiltIn) == raw(BuiltIn::TessCoord))
      found = listed.as<Variable>();
  });
  return found;
}

// The one number that all its lanes hold.
std::optional<Origin> splat_of(Inst value) {
  const Origin first = trace({value, 0});
  for (uint32_t lane = 1; lane < value.type().lanes(); ++lane) {
    const Origin other = trace({value, lane});
    if (other.value != first.value || other.cell != first.cell) return std::nullopt;
  }
  return first;
}

}  // namespace

Blends::Blends(EntryPoint earlier, EntryPoint later)
    : coordinates_(barycentric_coordinates(earlier, later)) {}

Blend Blends::intern(Recipe recipe) {
  recipe.loads = recipe.kind == Kind::Vertex ? 1 : 0;
  for (const Blend part : recipe.parts) {
    if (part != Blend::None && !is_complete(part)) return Blend::None;
    recipe.loads += recipe_of(part).loads;
  }
  if (recipe.loads > kMostLoads) return Blend::None;
  const auto [known, is_new] = numbers_.emplace(recipe, static_cast<Blend>(recipes_.size()));
  if (is_new) recipes_.push_back(recipe);
  return known->second;
}

Blend Blends::of_vertex(Inst index) { return intern({Kind::Vertex, {}, index.handle()}); }

bool Blends::is_complete(Blend blend) const {
  const Recipe& recipe = recipe_of(blend);
  return recipe.kind == Kind::Corners ? std::ranges::count(recipe.parts, Blend::None) == 0
                                      : recipe.kind != Kind::Row;
}

std::optional<uint32_t> Blends::corner_of(Origin weight) const {
  const auto load = weight.value.as<Load>();
  if (!load || !coordinates_) return std::nullopt;
  if (load.pointer() == coordinates_) return weight.cell;
  const auto chain = load.pointer().as<AccessChain>();
  if (!chain || chain.base() != coordinates_ || chain.index_count() != 1) return std::nullopt;
  const std::optional<uint32_t> lane = index_value(chain.index(0));
  return lane < kCorners ? lane : std::nullopt;
}

Blend Blends::scale(Blend blend, Inst weight) {
  const std::optional<Origin> number = splat_of(weight);
  const std::optional<uint32_t> corner = number ? corner_of(*number) : std::nullopt;
  if (!corner || blend == Blend::None) return Blend::None;
  Recipe recipe{Kind::Corners};
  recipe.parts.at(*corner) = blend;
  return intern(recipe);
}

Blend Blends::multiply(Inst product, Blend left, Blend right) {
  return left != Blend::None ? scale(left, Binary(product).right())
                             : scale(right, Binary(product).left());
}

Blend Blends::add(Blend left, Blend right) {
  Recipe sum = recipe_of(left);
  const Recipe other = recipe_of(right);
  if (sum.kind != Kind::Corners || other.kind != Kind::Corners) return Blend::None;
  for (uint32_t corner = 0; corner < kCorners; ++corner) {
    if (other.parts[corner] == Blend::None) continue;
    if (std::exchange(sum.parts[corner], other.parts[corner]) != Blend::None) return Blend::None;
  }
  return intern(sum);
}

Blend Blends::weigh(Blend row, Inst weights) {
  if (recipe_of(row).kind != Kind::Row) return Blend::None;
  Recipe sum{Kind::Corners};
  for (uint32_t lane = 0; lane < kCorners; ++lane) {
    const std::optional<uint32_t> corner = corner_of(trace({weights, lane}));
    if (!corner || std::exchange(sum.parts.at(*corner), recipe_of(row).parts[lane]) != Blend::None)
      return Blend::None;
  }
  return intern(sum);
}

Blend Blends::made_by(Inst inst, std::span<const Blend> operands) {
  const auto blends = std::ssize(operands) - std::ranges::count(operands, Blend::None);
  switch (inst.op()) {
    case Op::FMul:
    case Op::VectorTimesScalar: return multiply(inst, operands[0], operands[1]);
    case Op::FAdd: return add(operands[0], operands[1]);
    case Op::GlslFma: return add(multiply(inst, operands[0], operands[1]), operands[2]);
    case Op::MatrixTimesVector: return weigh(operands[0], Binary(inst).right());
    case Op::Dot:
      return operands[0] != Blend::None ? weigh(operands[0], Binary(inst).right())
                                        : weigh(operands[1], Binary(inst).left());
    case Op::CompositeConstruct:
      if (blends != kCorners || operands.size() != kCorners) return Blend::None;
      return intern({Kind::Row, {operands[0], operands[1], operands[2]}});
    case Op::GlslFMix: {
      const std::optional<Origin> ratio = splat_of(inst.operand(2));
      if (!ratio || blends != 2 || operands[2] != Blend::None) return Blend::None;
      return intern({Kind::Mix, {operands[0], operands[1]}, ratio->value.handle(), ratio->cell});
    }
    default: return Blend::None;
  }
}

Inst Blends::load(Blend blend, Variable input, Inst place) const {
  const Builder here = Builder::before(place);
  const Gatherer maker(here, place);
  const Recipe& recipe = recipe_of(blend);
  if (recipe.kind == Kind::None) return maker.make(Op::Load, input.value_type(), {input});
  const Type type = input.value_type().element(0);
  if (recipe.kind == Kind::Vertex)
    return maker.make(Op::Load, type, {here.access_chain(type, input, {place.at(recipe.value)})});
  if (recipe.kind == Kind::Mix) {
    const Vec<Origin> ratio(type.lanes(), {place.at(recipe.value), recipe.cell});
    return maker.make(Op::GlslFMix, type,
                      {load(recipe.parts[0], input, place), load(recipe.parts[1], input, place),
                       maker.gather(type, ratio)});
  }
  const Inst weights = here.load(coordinates_);
  Inst sum;
  for (uint32_t corner = 0; corner < kCorners; ++corner) {
    const Inst term =
        maker.make(type.is_vector() ? Op::VectorTimesScalar : Op::FMul, type,
                   {load(recipe.parts[corner], input, place), here.extract(weights, corner)});
    sum = sum ? maker.make(Op::FAdd, type, {sum, term}) : term;
  }
  return sum;
}

}  // namespace spur::pipeline
