#include "passes/scalar/vector_plan.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "edit/values.hpp"
#include "fold/constants.hpp"
#include "ir/builder.hpp"

namespace spur::passes {

using namespace ir;

namespace {

constexpr uint32_t kMaxNodes = 48;
constexpr uint32_t kMaxCountedUses = 4;

template <typename Test>
bool all_match_first(const Bundle& bundle, Test&& test) {
  return std::all_of(bundle.begin() + 1, bundle.end(),
                     [&](Inst other) { return test(bundle[0], other); });
}

bool is_splat(const Bundle& bundle) { return all_match_first(bundle, std::equal_to()); }

// The vector that `value` is a lane of, or null.
Inst source_vector(Inst value) {
  const auto extract = value.as<Extract>();
  return extract && extract.composite().type().is_vector() && !extract.has(Trait::NonUniform)
             ? extract.composite()
             : Inst();
}

int count_users(Inst value) {
  if (value.has_one_use()) return 1;
  Vec<Inst, kMaxCountedUses> users;
  uint32_t seen = 0;
  for (const Use use : value.uses()) {
    if (++seen > kMaxCountedUses) return kInstruction;
    if (!users.contains(use.user())) users.push_back(use.user());
  }
  return std::max<int>(users.size(), 1);
}

bool is_lanewise(Inst inst) {
  return effects(inst.op()).has(Effect::Lanewise) || inst.is(Op::Bitcast);
}

bool has_vector_form(Inst inst) {
  if (!is_lanewise(inst) || !effects_of(inst).is_pure() ||
      inst.operand_count() > VectorPlan::kMaxOperands ||
      inst.is(Op::BitFieldSExtract, Op::BitFieldUExtract, Op::CopyObject) ||
      inst.is_decorated_beyond_precision())
    return false;
  const auto is_plain = [](Type type) { return type.is_scalar() && fold::has_constants(type); };
  for (uint32_t i = 0; i < inst.operand_count(); ++i) {
    if (!inst.is_id(i) || !is_plain(inst.operand(i).type())) return false;
  }
  return is_plain(inst.type());
}

// How well two scalars would go into one vector.
int affinity(Inst a, Inst b) {
  if (a == b || (source_vector(a) && source_vector(a) == source_vector(b))) return 2;
  return a.op() == b.op() ? 1 : 0;
}

bool are_constants(const Bundle& bundle) { return std::ranges::all_of(bundle, &Inst::is_constant); }

bool is_from_one_vector(const Bundle& bundle) {
  return source_vector(bundle[0]) && all_match_first(bundle, [](Inst first, Inst other) {
           return source_vector(first) == source_vector(other);
         });
}

bool is_whole_vector(const Bundle& bundle) {
  if (!is_from_one_vector(bundle)) return false;
  for (uint32_t lane = 0; lane < bundle.size(); ++lane) {
    if (Extract(bundle[lane]).index(0) != lane) return false;
  }
  return source_vector(bundle[0]).type().lanes() == bundle.size();
}

int gathering_cost(const Bundle& bundle, int share) {
  if (are_constants(bundle)) return 0;
  if (is_splat(bundle) || !is_from_one_vector(bundle)) return kInstruction;
  int cost = is_whole_vector(bundle) ? 0 : kInstruction;
  for (const Inst lane : bundle) cost -= share / count_users(lane);
  return cost;
}

Type vector_type_of(const Bundle& bundle) {
  return bundle[0].module().vector_type(bundle[0].type(), bundle.size());
}

}  // namespace

// If `first` has a vector form, then so has `other`.
bool are_alike(Inst first, Inst other) {
  if (first.op() != other.op() || first == other || first.is_global() ||
      first.block() != other.block() || first.type() != other.type() ||
      ((first.record().traits ^ other.record().traits) & kDecorationTraits) != 0 ||
      !is_lanewise(first) || first.operand_count() != other.operand_count())
    return false;
  for (uint32_t i = 0; i < first.operand_count(); ++i) {
    if (!first.is_id(i) || !other.is_id(i) || first.operand(i).type() != other.operand(i).type())
      return false;
  }
  return true;
}

bool is_one_operation(const Bundle& bundle) {
  return all_match_first(bundle, are_alike) && has_vector_form(bundle[0]);
}

Bundle operands_at(const Bundle& bundle, uint32_t index) {
  Bundle operands;
  const Binary first(bundle[0]);
  for (const Inst lane : bundle) {
    const Binary other(lane);
    const bool swaps =
        lane != first && effects(lane.op()).has(Effect::Commutative) &&
        other.left().type() == other.right().type() &&
        affinity(first.left(), other.right()) + affinity(first.right(), other.left()) >
            affinity(first.left(), other.left()) + affinity(first.right(), other.right());
    operands.push_back(lane.operand(swaps ? 1 - index : index));
  }
  return operands;
}

Inst gather_lanes(const Bundle& bundle, Inst before) {
  if (is_whole_vector(bundle)) return source_vector(bundle[0]);
  OperandList lanes;
  for (const Inst lane : bundle) lanes.push_back(lane);
  const Inst made =
      Builder::before(before).make(Op::CompositeConstruct, vector_type_of(bundle), lanes);
  if (std::ranges::all_of(bundle, [](Inst lane) { return lane.has(Trait::RelaxedPrecision); }))
    made.module().decorate(made, Decoration::RelaxedPrecision);
  return made;
}

uint32_t VectorPlan::add(const Bundle& bundle, int share) {
  const uint32_t index = nodes_.size();
  nodes_.push_back({bundle, gathering_cost(bundle, share)});
  if (nodes_.size() >= kMaxNodes || bundle[0].block() != place_.block() ||
      !is_one_operation(bundle) ||
      std::ranges::any_of(bundle, [](Inst lane) { return count_users(lane) > 1; }))
    return index;
  const Node operation = plan_operation(bundle, share);
  if (operation.cost < cost(index)) nodes_[index] = operation;
  return index;
}

VectorPlan::Node VectorPlan::plan_operation(const Bundle& bundle, int share) {
  Node operation{bundle, kInstruction - share * static_cast<int>(bundle.size())};
  for (uint32_t i = 0; i < bundle[0].operand_count(); ++i) {
    const Bundle operands = operands_at(bundle, i);
    const bool is_repeated =
        i > 0 && std::ranges::equal(operands, nodes_[operation.operands[0]].bundle);
    operation.operands.push_back(is_repeated ? operation.operands[0] : add(operands, share));
    if (!is_repeated) operation.cost += cost(operation.operands.back());
  }
  if (scalar_operand(operation)) operation.cost -= kInstruction;
  return operation;
}

// The operand that can stay a scalar although the operation is on vectors.
std::optional<uint32_t> VectorPlan::scalar_operand(const Node& node) const {
  const Inst first = node.bundle[0];
  const uint32_t candidates = first.is(Op::FMul) && first.type().is_ieee_float()        ? 2
                              : first.is(Op::Select) && module_.features.is_at_least(4) ? 1
                                                                                        : 0;
  for (uint32_t i = 0; i < candidates; ++i) {
    const Bundle& operands = nodes_[node.operands[i]].bundle;
    if (is_splat(operands) && !are_constants(operands)) return i;
  }
  return std::nullopt;
}

Inst VectorPlan::build(uint32_t index) {
  Node& node = nodes_[index];
  if (!node.built)
    node.built = is_operation(index) ? build_operation(node) : gather_lanes(node.bundle, place_);
  return node.built;
}

Inst VectorPlan::build_operation(const Node& node) {
  const std::optional<uint32_t> scalar = scalar_operand(node);
  OperandList operands;
  for (uint32_t i = 0; i < node.operands.size(); ++i) {
    const uint32_t operand = node.operands[i];
    operands.push_back(scalar == i ? nodes_[operand].bundle[0] : build(operand));
  }
  Op op = node.bundle[0].op();
  if (scalar && op == Op::FMul) {
    op = Op::VectorTimesScalar;
    if (scalar == 0U) std::swap(operands[0], operands[1]);
  }
  const Inst made = Builder::before(place_).make(op, vector_type_of(node.bundle), operands);
  copy_value_decorations(node.bundle[0], made);
  return made;
}

}  // namespace spur::passes
