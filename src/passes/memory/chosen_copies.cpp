#include "passes/memory/chosen_copies.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "analysis/nesting.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "passes/memory/copy_notes.hpp"
#include "passes/memory/copy_sources.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxSources = 4;

// A driver picks from a few registers faster than it branches, and each load gets a switch.
bool switches_pay(Type copy, size_t cases) {
  constexpr uint32_t kFewestParts = 12;
  constexpr uint32_t kMostCases = 64;
  Vec<Type> pending = {copy};
  uint32_t parts = 0;
  while (!pending.empty() && parts + pending.size() < kMostCases) {
    const Type type = pending.pop();
    if (type.is_vector() || type.element_count() == 0) {
      ++parts;
      continue;
    }
    for (uint32_t i = 0; i < std::min(type.element_count(), kMostCases); ++i)
      pending.push_back(type.element(i));
  }
  parts = std::min(parts + pending.size(), kMostCases);
  return parts >= kFewestParts && cases <= parts;
}

// From where on the variable holds the version.
Inst first_after(const Version& version) {
  return version.end.is(Op::Label) ? Block(version.end).first_ordinary() : version.end.next();
}

// A driver may unroll the loop, and then keeps the copy in registers.
bool steps_in_loop(Inst index) {
  return has_evolution(index) &&
         std::ranges::any_of(evolution_of(index).terms,
                             [](const Affine::Term& term) { return term.symbol.is(Op::Label); });
}

struct ChosenCopy {
  // What the variable becomes, and where.
  struct Assignment {
    Alternatives value;
    Inst before;
  };

  Filling filling;
  Vec<Inst> loads;
  std::vector<Assignment> assignments;
  CopyNotes notes;
};

class ChosenCopyFinder {
 public:
  explicit ChosenCopyFinder(Function function)
      : function_(function), order_(Cfg::of(function)), budget_(8 * order_.size() + 1024) {}

  const InstOrder& order() const { return order_; }

  std::optional<ChosenCopy> find(Filling filling) {
    ChosenCopy copy{.filling = std::move(filling)};
    all_accesses(copy.filling.variable, [&](Use use) {
      if (use.user().is(Op::Load)) copy.loads.push_back(use.user());
      return true;
    });
    changing_roots_.clear();
    if (!find_assignments(copy)) return std::nullopt;
    for (const ChosenCopy::Assignment& assignment : copy.assignments) {
      if (!copy.notes.add_sources(assignment.value, kMaxSources)) return std::nullopt;
    }
    const bool has_choice = copy.assignments.size() > 1 ||
                            (!copy.assignments.empty() && copy.assignments[0].value.choice);
    if (!has_choice || !can_redirect_loads(copy) || may_be_overwritten(copy)) return std::nullopt;
    return copy;
  }

 private:
  // Those that a load may see. False if it may see a part of one, or nothing at all.
  bool find_assignments(ChosenCopy& copy) {
    const Variable variable = copy.filling.variable;
    sort_by_time(copy.filling.fills, order_);
    std::vector<Version> versions = divide_into_versions(copy.filling.fills);
    SideTable<uint32_t> number_of(variable.module());
    for (uint32_t i = 0; i < versions.size(); ++i) {
      for (const Fill& fill : versions[i].fills) number_of.set(fill.store, i + 1);
      number_of.set(versions[i].end, i + 1);
    }
    const auto is_marked = [&](Inst inst) { return number_of[inst] != 0; };
    const std::optional<Vec<Inst>> latest = order_.latest_before(copy.loads, budget_, is_marked);
    if (!latest) return false;
    for (const Inst end : *latest) {
      if (!end) {
        if (!variable.initializer().is_constant()) return false;
        copy.assignments.push_back(
            {{.constant = variable.initializer()}, function_.entry().first_ordinary()});
        continue;
      }
      const Version& version = versions[number_of[end] - 1];
      const auto is_foreign = [&](Inst inst) {
        return !one_of(number_of[inst], 0U, number_of[end]);
      };
      if (end != version.end || !is_made_at_once(version, is_foreign)) return false;
      if (!sort_into_cover(version.fills, variable.value_type())) return false;
      std::optional<Alternatives> value = find_alternatives(
          version, variable.value_type(), order_, [&](Load load) { return accept(load); }, budget_);
      if (!value) return false;
      copy.assignments.push_back({std::move(*value), first_after(version)});
    }
    return true;
  }

  template <typename Test>
  bool is_made_at_once(const Version& version, Test&& is_foreign) {
    if (!is_one_sequence(version.fills, order_)) return false;
    if (!version.end.is(Op::Label))
      return !order_.any_between(version.begin, {version.end}, budget_, is_foreign);
    Vec<Inst> exits;
    for (const Block exit : order_.cfg().predecessors(Block(version.end)))
      exits.push_back(exit.last());
    return !order_.cfg().has_back_edge(Block(version.end)) &&
           !order_.any_between(version.begin, std::move(exits), budget_, is_foreign);
  }

  // A chosen index need not be uniform, and a local variable may itself be about to go.
  bool accept(Load load) {
    const auto root = root_of(load.pointer()).as<Variable>();
    if (!root || !root.is_global() || needs_uniform_indexes(root.storage()) ||
        !is_plain_access(load))
      return false;
    if (sharing_of(root) == Sharing::ReadOnly) return true;
    if (changing_roots_.size() <= kMaxSources && !changing_roots_.contains(root))
      changing_roots_.push_back(root);
    return changing_roots_.size() <= kMaxSources && changes_only_by_writes(load);
  }

  static bool can_redirect_loads(const ChosenCopy& copy) {
    const bool needs_switch = copy.notes.source_count() > 1;
    if (needs_switch && !switches_pay(copy.filling.variable.value_type(),
                                      copy.loads.size() * copy.notes.source_count()))
      return false;
    return std::ranges::all_of(copy.loads, [&](Inst load) {
      const std::optional<VersionRead> read = trace_read(Load(load));
      return read && copy.notes.can_serve(*read) &&
             (!needs_switch ||
              (can_join_in_phi(load.type()) && std::ranges::none_of(read->indexes, steps_in_loop)));
    });
  }

  // No one copy need dominate the loads, so all that may run before them counts.
  bool may_be_overwritten(const ChosenCopy& copy) {
    if (changing_roots_.empty()) return false;
    return order_.any_between(function_.entry().first(), copy.loads, budget_, [&](Inst inst) {
      return std::ranges::any_of(changing_roots_,
                                 [&](Inst root) { return may_overwrite(inst, root); });
    });
  }

  Function function_;
  InstOrder order_;
  uint32_t budget_;  // Of steps back from a value or a load, which keeps the pass linear.
  Vec<Inst, 8> changing_roots_;
};

struct Redirection {
  Load load;
  const CopyNotes* notes;
};

// A switch splits its block, and in this order no instruction moves twice.
std::vector<Redirection> last_to_first(std::span<const ChosenCopy> copies, const InstOrder& order) {
  std::vector<Redirection> all;
  for (const ChosenCopy& copy : copies) {
    for (const Inst load : copy.loads) all.push_back({Load(load), &copy.notes});
  }
  std::ranges::stable_sort(all, std::greater(),
                           [&](const Redirection& each) { return order.position(each.load); });
  return all;
}

}  // namespace

bool propagate_chosen_copies(Function function) {
  const Module& module = function.module();
  if (!module.features.is_structured()) return false;
  std::optional<ChosenCopyFinder> finder;
  std::vector<ChosenCopy> copies;
  for (const Variable variable : local_variables(function)) {
    const Type type = variable.value_type();
    if ((!type.is_array() && !type.is_struct()) || type.has(Trait::Opaque, Trait::LogicalPointer))
      continue;
    std::optional<Filling> filling = find_filling(variable);
    if (!filling || filling->fills.empty()) continue;
    if (!finder) finder.emplace(function);
    if (std::optional<ChosenCopy> copy = finder->find(std::move(*filling)))
      copies.push_back(std::move(*copy));
  }
  if (!finder || copies.empty() ||
      (may_nest_too_deep(module) && deepest_nesting(function) >= kMaxNesting))
    return false;
  const std::vector<Redirection> redirections = last_to_first(copies, finder->order());
  // One copy may be chosen by what is loaded from another, so no load goes before all are noted.
  for (ChosenCopy& copy : copies) {
    copy.notes.declare(function, copy.filling.variable.value_type());
    for (const auto& [value, before] : copy.assignments) copy.notes.write(value, before);
  }
  for (const auto [load, notes] : redirections) notes->redirect(load);
  for (const ChosenCopy& copy : copies) erase_with_stores(copy.filling);
  return true;
}

}  // namespace spur::passes
