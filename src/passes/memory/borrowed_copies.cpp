// A loan runs from the load that fills the copy to the store that gives it back. The two variables
// can be one if the copy is only used during the loan, the original is not, and no branch cuts the
// loan short. Places are numbered in structured order, which makes each of these a test of a range.
#include "passes/memory/borrowed_copies.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "analysis/cfg.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Smaller aggregates are better split: their copies vanish, and each may have values of its own.
bool is_large(Type type) {
  constexpr uint32_t kManyParts = 16;
  uint64_t parts = 0;
  for (Vec<Type> pending = {type}; !pending.empty() && parts < kManyParts;) {
    const Type next = pending.pop();
    if (!next.is(Op::TypeStruct, Op::TypeArray)) continue;
    parts += next.element_count();
    for (uint32_t i = 0; i < next.element_count() && parts < kManyParts; ++i)
      pending.push_back(next.element(i));
  }
  return parts >= kManyParts;
}

bool is_same_fixed_place(Inst first, Inst second) {
  for (;;) {
    const auto a = first.as<AccessChain>();
    const auto b = second.as<AccessChain>();
    if (!a || !b) return first == second && first.is(Op::Variable, Op::FunctionParameter);
    if (a.index_count() != b.index_count()) return false;
    for (uint32_t level = 0; level < a.index_count(); ++level) {
      const std::optional<uint32_t> index = index_value(a.index(level));
      if (!index || index != index_value(b.index(level))) return false;
    }
    first = a.base();
    second = b.base();
  }
}

// Anything else may keep the pointer for later.
bool is_passing_access(Use use) {
  const Inst user = use.user();
  return is_store_target(use) || user.is(Op::Load, Op::CopyMemory) ||
         (user.is(Op::FunctionCall) && !user.type().has(Trait::LogicalPointer));
}

struct Loan {
  Variable copy;
  Store fill;  // Of the copy, with a load of the original.
  Store refund;
  Load source() const { return fill.value().as<Load>(); }
};

bool is_copied_in_and_out(Variable variable) {
  bool is_filled = false;
  bool is_read = false;
  for (const Use use : variable.uses()) {
    is_filled |= is_store_target(use) && Store(use.user()).value().is(Op::Load);
    is_read |= use.user().is(Op::Load);
  }
  return is_filled && is_read;
}

class LoanFinder {
 public:
  explicit LoanFinder(Function function)
      : function_(function), cfg_(Cfg::of(function)), place_(function.module()) {
    uint32_t count = 0;
    for (const Block block : cfg_.order()) {
      for (const Inst inst : block.insts()) place_.set(inst, ++count);
    }
  }

  // Outer loans come before those that they contain.
  std::vector<Loan> find(std::span<const Variable> variables) {
    std::vector<Loan> loans;
    for (const Variable variable : variables) {
      const std::optional<Loan> loan = loan_of(variable);
      if (loan && leaves_original_alone(*loan)) loans.push_back(*loan);
    }
    drop_interrupted(loans);
    std::ranges::sort(loans, {}, [&](const Loan& loan) { return place_[loan.fill]; });
    return loans;
  }

 private:
  Block loop_around(Inst inst) const {
    return inst.block().is_loop_header() ? inst.block() : cfg_.loop(inst.block());
  }

  std::optional<Loan> loan_of(Variable copy) const {
    Vec<Inst> users;
    const bool stays_here = all_accesses(copy, [&](Use use) {
      users.push_back(use.user());
      return is_passing_access(use);
    });
    if (!stays_here) return std::nullopt;
    const auto [first, last] = std::ranges::minmax(users, {}, [&](Inst it) { return place_[it]; });
    const auto fill = first.as<Store>();
    const auto result = last.as<Load>();
    if (!fill || !result || fill.pointer() != copy || result.pointer() != copy) return std::nullopt;
    const auto source = fill.value().as<Load>();
    if (!source || source.block() != fill.block() || source.pointer().type() != copy.type() ||
        loop_around(result) != loop_around(fill))
      return std::nullopt;
    // An access chain of the copy becomes one of the original, whose pointer must be there for it.
    for (const Use use : copy.uses()) users.push_back(use.user());
    const auto follows_fill = [&](Inst user) {
      return place_[user] >= place_[fill] && cfg_.dominates(fill.block(), user.block());
    };
    if (!std::ranges::all_of(users, follows_fill)) return std::nullopt;
    for (const Use use : result.uses()) {
      const auto refund = use.user().as<Store>();
      if (refund && place_[refund] != 0 && loop_around(refund) == loop_around(fill) &&
          is_same_fixed_place(refund.pointer(), source.pointer()) &&
          std::ranges::all_of(std::array<Inst, 4>{source, fill, result, refund}, is_plain_access))
        return Loan{copy, fill, refund};
    }
    return std::nullopt;
  }

  // Sorted. A single 0 if the memory may be accessed anywhere.
  const std::vector<uint32_t>& access_places(Inst root) {
    // Parameters may point into each other.
    const bool is_parameter = root.is(Op::FunctionParameter);
    const auto [known, is_new] = access_places_.try_emplace(is_parameter ? 0 : root.handle());
    std::vector<uint32_t>& places = known->second;
    if (!is_new) return places;
    const auto note = [&](Use use) {
      places.push_back(place_[use.user()]);
      return is_passing_access(use);
    };
    bool is_traced = is_parameter || all_accesses(root, note);
    for (const Inst parameter : function_.parameters()) {
      if (is_parameter && parameter.type().has(Trait::LogicalPointer))
        is_traced &= parameter.type().is_pointer() && all_accesses(parameter, note);
    }
    if (!is_traced) places = {0};
    std::ranges::sort(places);
    return places;
  }

  bool leaves_original_alone(const Loan& loan) {
    const Inst root = root_of(loan.source().pointer());
    if (!root.is(Op::Variable, Op::FunctionParameter) ||
        (root.has(Trait::RelaxedPrecision) && !loan.copy.has(Trait::RelaxedPrecision)))
      return false;
    const std::vector<uint32_t>& places = access_places(root);
    const auto next = std::ranges::upper_bound(places, place_[loan.source()]);
    return next != places.end() && *next == place_[loan.refund];
  }

  // Drops the loans that a branch or a return can leave before the refund.
  void drop_interrupted(std::vector<Loan>& loans) const {
    struct Reach {
      uint32_t block;
      uint32_t target;
    };
    // Of the blocks passed, those that branch further than any later one.
    Vec<Reach> reaches;
    uint32_t passed = 0;
    std::ranges::sort(loans, {}, [&](const Loan& loan) { return place_[loan.refund]; });
    std::vector<Loan> kept;
    for (const Loan& loan : loans) {
      const uint32_t end = Cfg::index(loan.refund.block());
      for (; passed < end; ++passed) {
        const Terminator branch = cfg_.order()[passed].terminator();
        uint32_t target = branch.is_return() ? Cfg::kNone : 0;
        branch.for_each_successor([&](Block next) { target = std::max(target, Cfg::index(next)); });
        while (!reaches.empty() && reaches.back().target <= target) reaches.pop();
        reaches.push_back({passed, target});
      }
      const Reach* furthest =
          std::ranges::lower_bound(reaches, Cfg::index(loan.fill.block()), {}, &Reach::block);
      if (furthest == reaches.end() || furthest->target <= end) kept.push_back(loan);
    }
    loans = std::move(kept);
  }

  Function function_;
  const Cfg& cfg_;
  SideTable<uint32_t> place_;
  std::unordered_map<Handle, std::vector<uint32_t>> access_places_;
};

bool elide(const Loan& loan) {
  const Load source = loan.source();
  const Inst original = source.pointer();
  for (const Use use : loan.copy.uses()) {
    if (use.user().is(Op::FunctionCall) && original.as<AccessChain>()) return false;
  }
  const Inst result = loan.refund.value();
  loan.fill.erase();
  loan.refund.erase();
  // Debug declarations stay behind, or every store would be described once for each loan.
  for (const Use use : loan.copy.uses()) use.set(original);
  loan.copy.erase();
  erase_if_unused(source);
  erase_if_unused(result);
  return true;
}

}  // namespace

bool elide_borrowed_copies(Function function) {
  // In a kernel, a local variable's address may have escaped.
  if (!function.module().features.is_structured()) return false;
  Vec<Variable> candidates;
  for (const Variable variable : local_variables(function)) {
    if (!variable.initializer() && is_large(variable.value_type()) &&
        is_copied_in_and_out(variable))
      candidates.push_back(variable);
  }
  if (candidates.empty()) return false;
  bool changed = false;
  for (const Loan& loan : LoanFinder(function).find(candidates)) changed |= elide(loan);
  return changed;
}

}  // namespace spur::passes
