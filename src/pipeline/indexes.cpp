// An array that is indexed at run time takes a location for each element. With a switch in place of
// each index, its elements can go their own ways.
#include <algorithm>

#include "edit/index_switch.hpp"
#include "edit/ssa_repair.hpp"
#include "pipeline/link.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

// That the accesses of one group may turn into.
constexpr uint64_t kMostCases = 64;
constexpr size_t kMostGroups = 16;

// The indexes from a variable to what an access names.
struct Path {
  Path(const Varying& varying, Inst pointer) {
    for (; pointer != varying.variable; pointer = AccessChain(pointer).base()) {
      const AccessChain chain(pointer);
      for (uint32_t level = chain.index_count(); level-- > 0;)
        indexes.push_back(chain.index(level));
    }
    std::ranges::reverse(indexes);
    Type type = varying.variable.value_type();
    for (uint32_t level = 0; level < indexes.size(); ++level) {
      const Inst index = indexes[level];
      if (!index.is_constant() && (level != 0 || !varying.is_arrayed))
        open_levels.push_back({level, type.element_count()});
      type = type.element(index_value(index).value_or(0));
    }
  }

  // 0 if all its indexes are constant.
  uint64_t case_count() const {
    uint64_t count = open_levels.empty() ? 0 : 1;
    for (const auto [level, length] : open_levels) {
      if (indexes[level].type().width() != 32) return kMostCases + 1;
      // A switch over one element nests as deep as any other.
      count = std::min(count * std::max(length, 2U), kMostCases + 1);
    }
    return count;
  }

  struct OpenLevel {
    uint32_t level;
    uint32_t length;
  };
  Vec<Inst> indexes;
  Vec<OpenLevel> open_levels;
};

template <typename Visit>
void for_each_access(const Group& group, Visit&& visit) {
  for (const auto* side : {&group.outputs, &group.inputs}) {
    for (const Varying* varying : *side) {
      for (const Access& access : varying->accesses)
        visit(*varying, access.inst, Path(*varying, access.inst.pointer()));
    }
  }
}

bool is_worth_a_try(const Group& group) {
  if (!group.is_fixed || group.outputs.empty() || group.has(&Varying::keeps_location) ||
      group.has(&Varying::escapes))
    return false;
  uint64_t cases = 0;
  bool has_phis = true;
  for_each_access(group, [&](const Varying& varying, Inst, const Path& path) {
    cases += path.case_count();
    has_phis &= !varying.type().has(Trait::StorageOnly);
  });
  return has_phis && cases != 0 && cases <= kMostCases;
}

void spell_out(const Varying& varying, LoadOrStore access, const Path& path) {
  if (path.open_levels.empty()) return;
  const Path::OpenLevel open = path.open_levels[0];
  OperandList indexes;
  for (const Inst index : path.indexes) indexes.push_back(index);
  Vec<LoadOrStore> copies;
  switch_on_index(access, path.indexes[open.level], open.length, [&](uint32_t element, Inst end) {
    const Builder here = Builder::before(end);
    indexes[open.level] = access.module().uint_constant(element);
    const Inst pointer =
        here.access_chain(access.pointer().type().pointee(), varying.variable, indexes);
    copies.push_back(LoadOrStore(access.is(Op::Load) ? Inst(here.load(pointer))
                                                     : here.store(pointer, Store(access).value())));
    return copies.back();
  });
  for (const LoadOrStore copy : copies) spell_out(varying, copy, Path(varying, copy.pointer()));
}

Place start_of(const Group& group) { return group.outputs[0]->cells[0].place; }

}  // namespace

std::vector<Place> find_indexed_groups(const Link& link) {
  std::vector<Place> starts;
  for (const Group& group : link.groups) {
    if (starts.size() < kMostGroups && is_worth_a_try(group)) starts.push_back(start_of(group));
  }
  return starts;
}

bool spell_out_indexes(const Link& link, std::span<const Place> groups) {
  bool changed = false;
  for (const Group& group : link.groups) {
    if (!is_worth_a_try(group) || std::ranges::count(groups, start_of(group)) == 0) continue;
    for_each_access(group, spell_out);
    changed = true;
  }
  if (!changed) return false;
  for (const Interface* side : {&link.outputs, &link.inputs}) {
    for (const Function function : side->module.functions()) {
      if (function.entry()) localize_image_handles(function);
    }
  }
  return true;
}

}  // namespace spur::pipeline
