// Finders that only delete instructions. They work on the listing, and so on any module.
#include <algorithm>
#include <map>

#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

class UseCounts {
 public:
  explicit UseCounts(Workbench& bench)
      : view_(&bench.view()), counts_(view_->instructions().size() + 1) {
    for (const Instruction& inst : bench.instructions()) count_operands(inst, 1);
  }

  bool is_used(const Instruction& inst) const {
    return inst.result_id != 0 && counts_[view_->ordinal_of(inst.result_id)] != 0;
  }
  void release_operands(const Instruction& inst) { count_operands(inst, -1); }

 private:
  void count_operands(const Instruction& inst, int change) {
    counts_[view_->ordinal_of(inst.type_id)] += change;
    for (size_t i = 0; i < inst.operands.size(); ++i) {
      if (inst.operands[i].is_id && !is_weak_operand(inst, i))
        counts_[view_->ordinal_of(inst.operands[i].word)] += change;
    }
  }

  const binary::View* view_;
  std::vector<int> counts_;  // By ordinal.
};

// Offers those that nothing uses, or only others that are offered after them.
template <typename Predicate>
void offer_unused(Search& search, Predicate&& is_wanted) {
  const auto counts = std::make_shared<UseCounts>(search.bench);
  UseCounts rehearsal = *counts;
  std::list<Instruction>& instructions = search.bench.instructions();
  for (auto it = instructions.rbegin(); it != instructions.rend(); ++it) {
    Instruction& inst = *it;
    if (!search.may_change(inst) || rehearsal.is_used(inst) || !is_wanted(inst)) continue;
    rehearsal.release_operands(inst);
    search.offer([&inst, counts] { return !inst.is_removed && !counts->is_used(inst); },
                 [&inst, counts] {
                   counts->release_operands(inst);
                   inst.is_removed = true;
                 });
  }
  std::ranges::reverse(search.found);
}

template <typename Predicate>
void offer_each(Search& search, Predicate&& is_wanted) {
  for (Instruction& inst : search.bench.instructions()) {
    if (search.may_change(inst) && is_wanted(op_of(inst)))
      search.offer([&inst] { return !inst.is_removed; }, [&inst] { inst.is_removed = true; });
  }
}

bool is_debug(const Instruction& inst, const binary::View& view) {
  const Op op = op_of(inst);
  if (one_of(op, Op::ExtInstImport, Op::ExtInst, Op::ExtInstWithForwardRefsKHR) &&
      inst.result_id != 0) {
    // In a function, a non-semantic instruction may be a printf.
    const ExtSet set = view.definition(inst.result_id)->ext_set();
    return is_debug_info(set) || (is_non_semantic(set) && inst.function == 0);
  }
  const grammar::Entry* entry = grammar::find(op);
  return entry != nullptr && entry->op_class == OpClass::Debug;
}

// For one that names no decoration, such as OpGroupDecorate, a value that none has.
uint32_t decoration_kind(const Instruction& inst) {
  if (!effects(op_of(inst)).has(Effect::IsAnnotation)) return UINT32_MAX;
  const bool is_of_member =
      one_of(op_of(inst), Op::MemberDecorate, Op::MemberDecorateString, Op::MemberDecorateIdEXT);
  const size_t index = is_of_member ? 2 : 1;
  return index < inst.operands.size() ? inst.operands[index].word : UINT32_MAX;
}

}  // namespace

void find_debug_info(Search& search) {
  offer_unused(search,
               [&](const Instruction& inst) { return is_debug(inst, search.bench.view()); });
}

void find_unused_globals(Search& search) {
  offer_unused(search,
               [](const Instruction& inst) { return inst.function == 0 && inst.result_id != 0; });
}

// All the offsets of a struct are needed or none is, so they go together. Sorting by kind keeps the
// decorations that the validator insists on out of most chunks.
void find_decorations(Search& search) {
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Instruction*>> by_kind_and_target;
  for (Instruction& inst : search.bench.instructions()) {
    const grammar::Entry* entry = grammar::find(op_of(inst));
    if (search.may_change(inst) && entry != nullptr && entry->op_class == OpClass::Annotation &&
        !inst.operands.empty())
      by_kind_and_target[{decoration_kind(inst), inst.operands[0].word}].push_back(&inst);
  }
  for (const auto& group : by_kind_and_target) {
    search.offer([decorations = group.second] {
      for (Instruction* decoration : decorations) decoration->is_removed = true;
    });
  }
}

void find_execution_modes(Search& search) {
  offer_each(search, [](Op op) { return one_of(op, Op::ExecutionMode, Op::ExecutionModeId); });
}

void find_capabilities(Search& search) {
  offer_each(search, [](Op op) { return op == Op::Capability; });
}

void find_extensions(Search& search) {
  offer_each(search, [](Op op) { return op == Op::Extension; });
}

// The last resort, where most finders cannot work. It would wreck the structure that they need.
void find_any_instructions(Search& search) {
  if (search.bench.load()) return;
  const bool keeps_frame = search.has_target();
  offer_each(search,
             [&](Op op) { return !keeps_frame || !one_of(op, Op::Function, Op::FunctionEnd); });
}

}  // namespace spur::reduction
