#include "passes/memory/block_loads.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "analysis/memory.hpp"
#include "analysis/value_origins.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A driver that does not split the load holds all of them at once.
constexpr uint32_t kMaxNumbers = 96;
constexpr uint32_t kMaxWrappers = 2;

// HLSL front ends put a struct of the user's inside each block.
uint32_t wrappers_of(Type block) {
  uint32_t count = 0;
  for (; count < kMaxWrappers && block.element_count() == 1 && block.element(0).is_struct();
       ++count)
    block = block.element(0);
  return count;
}

bool is_small(Type type) {
  uint64_t numbers = 0;
  for (uint32_t i = 0; i < type.element_count() && numbers <= kMaxNumbers; ++i) {
    const Type member = type.element(i);
    const Type element = member.is_array() ? member.element(0) : member;
    const Type column = element.is_matrix() ? element.element(0) : element;
    const uint64_t length = member.is_array() ? member.element_count() : 1;
    if (!column.lane_type().is_scalar() || length == 0) return false;
    numbers += length * column.lanes() * (element.is_matrix() ? element.element_count() : 1);
  }
  return numbers <= kMaxNumbers;
}

// The members that lie first and last.
struct Ends {
  explicit Ends(Type type) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (const Annotation annotation : type.annotations()) {
      if (!annotation.is_of_member() || annotation.kind() != Decoration::Offset) continue;
      if (annotation.value() <= lowest)
        std::tie(lowest, first) = std::pair(annotation.value(), annotation.member());
      if (annotation.value() >= highest)
        std::tie(highest, last) = std::pair(annotation.value(), annotation.member());
    }
  }

  std::optional<uint32_t> first;
  std::optional<uint32_t> last;
};

bool is_fixed_part(const Place& place) {
  Type type = place.root_type();
  for (const Operand index : place.path) {
    if (index.is_id || index.value >= type.element_count()) return false;
    type = type.element(index.value);
  }
  return true;
}

// Where all of the variable can be loaded ahead of its other loads; null if nowhere. A buffer need
// only be bound as far as it is read, and a stage may see only a range of the push constants.
Block place_for_whole_load(Variable variable) {
  Type type = variable.value_type();
  if (!type.has(Trait::Block) || type.has(Trait::StorageOnly)) return {};
  const uint32_t wrappers = wrappers_of(type);
  for (uint32_t level = 0; level < wrappers; ++level) type = type.element(0);
  struct Read {
    Block block;
    uint32_t member;
  };
  Vec<Read> reads;
  const auto is_suited = [&](Use use) {
    if (use.user().is(Op::EntryPoint)) return true;
    const auto load = use.user().as<Load>();
    if (!load || load.operand_count() != 1 || !is_read_only_load(load) ||
        load.has(Trait::OtherDecoration) ||
        (!reads.empty() && load.block().function() != reads[0].block.function()))
      return false;
    const Place place = place_of(load.pointer());
    if (!place || place.path.size() <= wrappers || !is_fixed_part(place)) return false;
    reads.push_back({load.block(), place.path[wrappers].value});
    return true;
  };
  if (!is_small(type) || !all_accesses(variable, is_suited) || reads.empty()) return {};

  const Cfg& cfg = Cfg::of(reads[0].block.function());
  Block first =
      std::ranges::min(reads, {}, [&](Read read) { return cfg.preorder(read.block); }).block;
  const bool is_anywhere = is_always_readable(variable.storage());
  const Ends ends(type);
  bool reads_first = !is_anywhere;
  bool reads_last = false;
  for (const auto [block, member] : reads) {
    if (!cfg.is_reachable(block)) return {};
    while (is_anywhere && !cfg.dominates(first, block)) first = cfg.immediate_dominator(first);
    if (!cfg.dominates(first, block)) return {};
    if (type.element(member).is_array()) continue;
    reads_first |= member == ends.first;
    reads_last |= member == ends.last && (is_anywhere || block == first);
  }
  return reads_first && reads_last ? first : Block();
}

}  // namespace

bool load_blocks_whole(Module& module) {
  SideTable<Block> block_of(module);
  bool changed = false;
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    if (!one_of(variable.storage(), StorageClass::Uniform, StorageClass::PushConstant)) continue;
    block_of.set(variable, place_for_whole_load(variable));
    changed |= static_cast<bool>(block_of[variable]);
  }
  if (!changed) return false;
  SideTable<Inst> value_of(module);
  const auto replace = [&](Load load) {
    const Inst pointer = load.pointer();
    const Block block = block_of[root_of(pointer)];
    if (!block) return;
    const Place place = place_of(pointer);
    if (!value_of[place.root]) {
      const Inst next = load.block() == block ? Inst(load) : block.terminator();
      value_of.set(place.root, Builder::before(next).load(place.root));
    }
    OperandList operands = {value_of[place.root]};
    operands.append(place.path);
    load.rewrite(Op::CompositeExtract, operands);
    erase_if_unused(pointer);
  };
  for (const Function function : module.functions()) {
    if (!function.entry()) continue;
    for (const Block block : Cfg::of(function).dominator_order()) {
      for (const Inst inst : block.insts()) {
        if (const auto load = inst.as<Load>()) replace(load);
      }
    }
  }
  return true;
}

}  // namespace spur::passes
