#include "passes/scalar/vectorize.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "fold/rules/float.hpp"
#include "passes/scalar/lane_stores.hpp"
#include "passes/scalar/vector_plan.hpp"

namespace spur::passes {
namespace {

using namespace ir;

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
    if (run.size() > 1 && is_one_operation(run)) {
      VectorPlan plan(construct);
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
  VectorPlan plan(sum);
  const Bundle left = operands_at(terms, 0);
  const Bundle right = operands_at(terms, 1);
  const uint32_t first = plan.add(left, kInstruction);
  const uint32_t second = std::ranges::equal(left, right) ? first : plan.add(right, kInstruction);
  const int saved = 2 * (static_cast<int>(terms.size()) - 1) * kInstruction;
  if (plan.cost(first) + (second != first ? plan.cost(second) : 0) >= saved) return false;
  sum.rewrite(Op::Dot, {plan.build(first), plan.build(second)});
  return true;
}

bool vectorize_store(Store store) {
  const Inst stored = merge_lane_stores(store);
  if (stored.is(Op::CompositeConstruct)) vectorize_construct(stored);
  return static_cast<bool>(stored);
}

}  // namespace

bool vectorize(Function function, const fold::Folder& folder) {
  if (!function.module().features.is_structured()) return false;
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    switch (inst.op()) {
      case Op::CompositeConstruct: changed |= vectorize_construct(inst); break;
      case Op::FAdd: changed |= vectorize_sum(inst, folder); break;
      case Op::Store: changed |= vectorize_store(Store(inst)); break;
      default: break;
    }
  });
  return changed;
}

}  // namespace spur::passes
