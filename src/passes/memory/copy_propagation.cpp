#include "passes/memory/copy_propagation.hpp"

#include <algorithm>
#include <vector>

#include "analysis/call_graph.hpp"
#include "edit/pointers.hpp"
#include "passes/memory/copy_sources.hpp"
#include "passes/memory/element_formula.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool may_be_copy(const Filling& filling) {
  return std::ranges::any_of(filling.fills, [](const Fill& fill) {
    return fill.store.value().is(Op::Load) || only_reshapes(fill.store.value());
  });
}

OriginalRead whole_read(const VersionRead& read) { return {&read, read.indexes, read.load.type()}; }

class CopyPropagator {
 public:
  CopyPropagator(Function function, const ConstantTables& tables)
      : order_(Cfg::of(function)),
        budget_(8 * order_.size() + 1024),
        reader_(order_, tables, budget_) {}

  bool run(std::vector<Filling>& fillings) {
    for (Filling& filling : fillings) {
      sort_by_time(filling.fills, order_);
      if (is_one_sequence(filling.fills, order_))
        reader_.note_filled(filling.variable, filling.fills.back().end);
    }
    // Earlier copies first, so that a copy of a copy reaches the original.
    std::ranges::stable_sort(fillings, {}, [&](const Filling& filling) {
      return order_.position(filling.fills.back().end);
    });
    bool changed = false;
    for (Filling& filling : fillings) changed |= may_be_copy(filling) && forward(filling);
    return changed;
  }

 private:
  bool forward(Filling& filling) {
    const std::optional<std::vector<Version>> versions = find_versions(filling, order_, budget_);
    if (!versions) return false;
    const Type type = filling.variable.value_type();
    std::vector<std::pair<const Version*, Original>> copies;
    std::vector<ElementFormula> formulas;
    for (const Version& version : *versions) {
      if (std::optional<Original> original = readable_original(version, type)) {
        copies.emplace_back(&version, std::move(*original));
      } else if (auto formula = ElementFormula::of(version, type, reader_, budget_)) {
        formulas.push_back(std::move(*formula));
      } else {
        return false;
      }
    }
    // First, since a formula may hold a load that the others replace.
    for (const ElementFormula& formula : formulas) formula.redirect_reads();
    for (const auto& [version, original] : copies) {
      for (const VersionRead& read : version->reads) reader_.redirect(whole_read(read), original);
    }
    erase_with_stores(filling);
    return true;
  }

  // Nothing unless it can serve all of the version's reads.
  std::optional<Original> readable_original(const Version& version, Type type) {
    CopyingLoads loads{.begin = version.begin};
    std::optional<Original> original = Original::of(
        version.fills, type, {[&](Load load) { return reader_.accept(load, loads); }}, budget_);
    if (!original) return std::nullopt;
    std::vector<OriginalRead> reads;
    for (const VersionRead& read : version.reads) reads.push_back(whole_read(read));
    return reader_.can_serve(reads, *original, loads, version) ? original : std::nullopt;
  }

  InstOrder order_;
  uint32_t budget_;  // Of steps back from a value or a read, which keeps the pass linear.
  OriginalReader reader_;
};

// If one OpCopyMemory is all that writes the variable, makes a load and a store of it.
bool lower_only_copy(Variable variable) {
  CopyMemory copy;
  const bool is_only_write = all_accesses(variable, [&](Use use) {
    if (use.user().is(Op::Load)) return true;
    if (copy || !is_plain_copy(use.user())) return false;
    copy = CopyMemory(use.user());
    return copy.target() == variable;
  });
  if (copy && is_only_write) lower_copy(copy);
  return copy && is_only_write;
}

}  // namespace

bool propagate_array_copies(Function function) {
  const Vec<Variable> variables = local_variables(function);
  bool changed = false;
  if (function.module().may_contain(Op::CopyMemory)) {
    for (const Variable variable : variables) changed |= lower_only_copy(variable);
  }
  ConstantTables tables(function.module());
  std::vector<Filling> fillings;
  for (const Variable variable : variables) {
    const Type type = variable.value_type();
    if (!type.is_scalar() && type.element_count() == 0) continue;
    std::optional<Filling> filling = find_filling(variable);
    if (!filling) continue;
    if (ConstantTables::is_table(*filling)) {
      changed |= tables.add(*filling);
    } else if (!filling->fills.empty()) {
      fillings.push_back(std::move(*filling));
    }
  }
  if (std::ranges::none_of(fillings, may_be_copy)) return changed;
  return CopyPropagator(function, tables).run(fillings) || changed;
}

}  // namespace spur::passes
