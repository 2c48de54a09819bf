#include "passes/scalar/vectorize.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "edit/values.hpp"
#include "fold/constants.hpp"
#include "fold/rules/float.hpp"
#include "ir/builder.hpp"
#include "support/short_list.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxBundleSize = 4;
constexpr uint32_t kMaxOperands = 3;
constexpr uint32_t kMaxNodes = 48;
constexpr uint32_t kMaxCountedUses = 4;
// Costs are in parts of an instruction, since the users of a value each pay a share of it.
constexpr int kInstruction = 144;

// One scalar for each lane.
using Bundle = ShortList<Inst, kMaxBundleSize>;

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
  if (!is_lanewise(inst) || !effects_of(inst).is_pure() || inst.operand_count() > kMaxOperands ||
      inst.is(Op::BitFieldSExtract, Op::BitFieldUExtract, Op::CopyObject) ||
      inst.is_decorated_beyond_precision())
    return false;
  const auto is_plain = [](Type type) { return type.is_scalar() && fold::has_constants(type); };
  for (uint32_t i = 0; i < inst.operand_count(); ++i) {
    if (!inst.is_id(i) || !is_plain(inst.operand(i).type())) return false;
  }
  return is_plain(inst.type());
}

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

// How well two scalars would go into one vector.
int affinity(Inst a, Inst b) {
  if (a == b || (source_vector(a) && source_vector(a) == source_vector(b))) return 2;
  return a.op() == b.op() ? 1 : 0;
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

// The cheapest way to have some bundles as vectors at one place.
class Plan {
 public:
  explicit Plan(Inst root) : root_(root), module_(root.module()) {}

  // Returns a node. `share` is how much of the user of the bundle goes, in parts of an instruction.
  uint32_t add(const Bundle& bundle, int share) {
    const uint32_t index = nodes_.size();
    nodes_.push_back({bundle, gathering_cost(bundle, share)});
    if (nodes_.size() >= kMaxNodes || bundle[0].block() != root_.block() ||
        !is_one_operation(bundle))
      return index;

    int most_users = 1;
    for (const Inst lane : bundle) most_users = std::max(most_users, count_users(lane));
    if (most_users > 1) return index;
    Node operation{bundle, kInstruction - share * static_cast<int>(bundle.size())};
    for (uint32_t i = 0; i < bundle[0].operand_count(); ++i) {
      const Bundle operands = operands_at(bundle, i);
      const bool is_repeated =
          i > 0 && std::ranges::equal(operands, nodes_[operation.operands[0]].bundle);
      operation.operands.push_back(is_repeated ? operation.operands[0] : add(operands, share));
      if (!is_repeated) operation.cost += cost(operation.operands.back());
    }
    if (scalar_operand(operation)) operation.cost -= kInstruction;
    if (operation.cost < cost(index)) nodes_[index] = operation;
    return index;
  }

  // The instructions that it adds, less those that it frees.
  int cost(uint32_t node) const { return nodes_[node].cost; }
  bool is_operation(uint32_t node) const { return !nodes_[node].operands.empty(); }

  Inst build(uint32_t index) {
    Node& node = nodes_[index];
    if (!node.built) node.built = is_operation(index) ? build_operation(node) : gather(node.bundle);
    return node.built;
  }

 private:
  struct Node {
    Bundle bundle;
    int cost;
    ShortList<uint32_t, kMaxOperands> operands;  // None if the scalars stay, and are gathered.
    Inst built;
  };

  static bool is_constant(const Bundle& bundle) {
    return std::ranges::all_of(bundle, &Inst::is_constant);
  }

  static bool is_from_one_vector(const Bundle& bundle) {
    return source_vector(bundle[0]) && all_match_first(bundle, [](Inst first, Inst other) {
             return source_vector(first) == source_vector(other);
           });
  }

  static bool is_whole_vector(const Bundle& bundle) {
    if (!is_from_one_vector(bundle)) return false;
    for (uint32_t lane = 0; lane < bundle.size(); ++lane) {
      if (Extract(bundle[lane]).index(0) != lane) return false;
    }
    return source_vector(bundle[0]).type().lanes() == bundle.size();
  }

  static int gathering_cost(const Bundle& bundle, int share) {
    if (is_constant(bundle)) return 0;
    if (is_splat(bundle) || !is_from_one_vector(bundle)) return kInstruction;
    int cost = is_whole_vector(bundle) ? 0 : kInstruction;
    for (const Inst lane : bundle) cost -= share / count_users(lane);
    return cost;
  }

  // The operand that can stay a scalar although the operation is on vectors.
  std::optional<uint32_t> scalar_operand(const Node& node) const {
    const Inst first = node.bundle[0];
    const uint32_t candidates = first.is(Op::FMul) && first.type().is_ieee_float()        ? 2
                                : first.is(Op::Select) && module_.features.is_at_least(4) ? 1
                                                                                          : 0;
    for (uint32_t i = 0; i < candidates; ++i) {
      const Bundle& operands = nodes_[node.operands[i]].bundle;
      if (is_splat(operands) && !is_constant(operands)) return i;
    }
    return std::nullopt;
  }

  Type type_of(const Bundle& bundle) const {
    return module_.vector_type(bundle[0].type(), bundle.size());
  }

  Inst build_operation(const Node& node) {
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
    const Inst made = Builder::before(root_).make(op, type_of(node.bundle), operands);
    copy_value_decorations(node.bundle[0], made);
    return made;
  }

  // Folding makes a constant or a shuffle of it later.
  Inst gather(const Bundle& bundle) const {
    if (is_whole_vector(bundle)) return source_vector(bundle[0]);
    OperandList lanes;
    for (const Inst lane : bundle) lanes.push_back(lane);
    const Inst made = Builder::before(root_).make(Op::CompositeConstruct, type_of(bundle), lanes);
    if (std::ranges::all_of(bundle, [](Inst lane) { return lane.has(Trait::RelaxedPrecision); }))
      module_.decorate(made, Decoration::RelaxedPrecision);
    return made;
  }

  Inst root_;
  Module& module_;
  Vec<Node> nodes_;
};

bool vectorize_construct(Inst construct) {
  const Type type = construct.type();
  if (!type.is_vector() || type.lanes() > kMaxBundleSize ||
      construct.operand_count() > kMaxBundleSize || construct.has(Trait::NonUniform))
    return false;
  OperandList pieces;
  bool changed = false;
  for (uint32_t next = 0; next < construct.operand_count();) {
    Bundle run = {construct.operand(next++)};
    while (next < construct.operand_count() && are_alike(run[0], construct.operand(next)))
      run.push_back(construct.operand(next++));
    if (run.size() > 1 && has_vector_form(run[0])) {
      Plan plan(construct);
      const uint32_t node = plan.add(run, kInstruction);
      const int saved = run.size() == type.lanes() ? kInstruction : 0;
      if (plan.is_operation(node) && plan.cost(node) < saved) {
        run = {plan.build(node)};
        changed = true;
      }
    }
    for (const Inst piece : run) pieces.push_back(piece);
  }
  if (changed)
    construct.rewrite(pieces.size() == 1 ? Op::CopyObject : Op::CompositeConstruct, pieces);
  return changed;
}

// The products that `sum` adds from left to right, each for nothing else; none if it is no such
// sum.
Bundle terms_of(Inst sum) {
  const auto is_part = [&](Inst value, Op op) {
    return value.is(op) && value.has_one_use() && value.block() == sum.block() &&
           ((value.record().traits ^ sum.record().traits) & kDecorationTraits) == 0;
  };
  Bundle terms;
  Inst rest = sum;
  while (terms.size() + 1 < kMaxBundleSize && (rest == sum || is_part(rest, Op::FAdd))) {
    if (!is_part(Binary(rest).right(), Op::FMul)) return {};
    terms.push_back(Binary(rest).right());
    rest = Binary(rest).left();
  }
  if (!is_part(rest, Op::FMul)) return {};
  terms.push_back(rest);
  std::ranges::reverse(terms);
  return terms;
}

bool vectorize_sum(Inst sum, const fold::Folder& folder) {
  if (!Binary(sum).right().is(Op::FMul) || !sum.type().is_ieee_float()) return false;
  const Bundle terms = terms_of(sum);
  if (terms.empty() || !is_one_operation(terms) || !folder.grants(sum, fold::rules::kRegroups))
    return false;
  // A longer sum, which is met later, takes this one in.
  const Inst user = sum.only_user();
  if (user.is(Op::FAdd) && Binary(user).left() == sum && !terms_of(user).empty()) return false;
  Plan plan(sum);
  const Bundle left = operands_at(terms, 0);
  const Bundle right = operands_at(terms, 1);
  const uint32_t first = plan.add(left, kInstruction);
  const uint32_t second = std::ranges::equal(left, right) ? first : plan.add(right, kInstruction);
  const int saved = 2 * (static_cast<int>(terms.size()) - 1) * kInstruction;
  if (plan.cost(first) + (second != first ? plan.cost(second) : 0) >= saved) return false;
  sum.rewrite(Op::Dot, {plan.build(first), plan.build(second)});
  return true;
}

}  // namespace

bool vectorize(Function function, const fold::Folder& folder) {
  if (!function.module().features.is_structured()) return false;
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    if (inst.is(Op::CompositeConstruct)) changed |= vectorize_construct(inst);
    if (inst.is(Op::FAdd)) changed |= vectorize_sum(inst, folder);
  });
  return changed;
}

}  // namespace spur::passes
