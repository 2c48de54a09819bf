#include "passes/memory/block_loads.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "analysis/value_origins.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxMembers = 32;
// A driver that does not split the load holds all of them at once.
constexpr uint32_t kMaxNumbers = 96;

// The members as bits, or 0 unless they are few scalars, vectors and matrices.
uint64_t members_of(Type block) {
  if (!block.has(Trait::Block) || block.has(Trait::StorageOnly) ||
      block.element_count() > kMaxMembers)
    return 0;
  uint32_t numbers = 0;
  for (uint32_t i = 0; i < block.element_count(); ++i) {
    const Type member = block.element(i);
    const Type column = member.is_matrix() ? member.element(0) : member;
    if (!column.lane_type().is_scalar()) return 0;
    numbers += column.lanes() * (member.is_matrix() ? member.element_count() : 1);
  }
  return numbers <= kMaxNumbers ? low_bits(block.element_count()) : 0;
}

bool is_read_whole_in_one_block(Variable variable) {
  uint64_t unread = members_of(variable.value_type());
  Block block;
  const auto is_suited = [&](Use use) {
    if (use.user().is(Op::EntryPoint)) return true;
    const auto load = use.user().as<Load>();
    if (!load || load.operand_count() != 1 || !is_read_only_load(load) ||
        load.has(Trait::OtherDecoration) || (block && load.block() != block))
      return false;
    block = load.block();
    const Place place = place_of(load.pointer());
    if (!place || place.path.empty()) return false;
    Type type = variable.value_type();
    for (const Operand index : place.path) {
      if (index.is_id || index.value >= type.element_count()) return false;
      type = type.element(index.value);
    }
    unread &= ~(uint64_t{1} << place.path[0].value);
    return true;
  };
  return unread != 0 && all_accesses(variable, is_suited) && unread == 0;
}

}  // namespace

bool load_blocks_whole(Module& module) {
  InstSet chosen(module);
  bool changed = false;
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    if (one_of(variable.storage(), StorageClass::Uniform, StorageClass::PushConstant) &&
        is_read_whole_in_one_block(variable))
      changed |= chosen.insert(variable);
  }
  if (!changed) return false;
  SideTable<Inst> value_of(module);
  for (const Function function : module.functions()) {
    for_each_inst(function, [&](Inst inst) {
      const Inst pointer = inst.is(Op::Load) ? Load(inst).pointer() : Inst();
      if (!pointer || !chosen.contains(root_of(pointer))) return;
      const Place place = place_of(pointer);
      if (!value_of[place.variable])
        value_of.set(place.variable, Builder::before(inst).load(place.variable));
      OperandList operands = {value_of[place.variable]};
      operands.append(place.path);
      inst.rewrite(Op::CompositeExtract, operands);
      erase_if_unused(pointer);
    });
  }
  return true;
}

}  // namespace spur::passes
