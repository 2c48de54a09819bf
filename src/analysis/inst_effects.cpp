#include "analysis/inst_effects.hpp"

#include "analysis/memory.hpp"
#include "ir/chain.hpp"
#include "ir/images.hpp"

namespace spur::ir {
namespace {

bool has_pointer_operand(Inst inst) {
  bool found = false;
  inst.for_each_id([&](Inst operand) { found |= operand.type().is_pointer(); });
  return found;
}

Effects effects_of_extended(ExtInst inst) {
  switch (inst.set()) {
    case ExtSet::OpenCl: return has_pointer_operand(inst) ? kAnyEffect : Effects();
    case ExtSet::AmdTrinaryMinMax: return {Effect::Speculatable};
    default: return kAnyEffect;
  }
}

bool is_volatile_image_access(Inst inst) {
  if (has_any(ImageAccess(inst).mask(), ImageOperandsMask::VolatileTexel)) return true;
  // Which variable an image came from is not always known.
  return inst.is(Op::ImageRead, Op::ImageSparseRead) &&
         inst.module().features.has_volatile_decoration;
}

// Before legalization, it may name a variable that holds one image after another.
bool reads_image_variable(TexelPointer texel) {
  const Type operand = texel.image().type();
  return operand.is_pointer() && is_internal(operand.storage());
}

}  // namespace

Effects refined_effects(Inst inst) {
  const Effects general = effects(inst.op());
  if (const auto load = inst.as<Load>()) {
    const bool must_stay = has_any(load.access_mask(), MemoryAccessMask::Volatile,
                                   MemoryAccessMask::MakePointerVisible) ||
                           is_volatile(load.pointer());
    return must_stay ? Effects(Effect::Reads, Effect::Writes) : general;
  }
  if (general.has(Effect::Writes)) {
    const auto extended = inst.as<ExtInst>();
    return extended ? effects_of_extended(extended) : general;
  }
  if (inst.is(Op::ImageTexelPointer) && reads_image_variable(TexelPointer(inst)))
    return {Effect::Reads};
  const grammar::Entry* entry = grammar::find(inst.op());
  if (entry && entry->op_class == OpClass::Image && is_volatile_image_access(inst))
    return kAnyEffect;
  return general;
}

bool can_pass_through_phi(Type type) {
  return !type.has(Trait::Opaque, Trait::StorageOnly, Trait::LogicalPointer);
}

bool can_carry_in_phi(Inst value) {
  const bool is_chain = value.as<Chain>() || value.is(Op::RawAccessChainNV);
  return can_pass_through_phi(value.type()) &&
         !(is_chain && value.type().storage() == StorageClass::PhysicalStorageBuffer);
}

// With less than VariablePointers, a phi could not choose between two buffers.
bool can_join_in_phi(Type type) {
  return can_pass_through_phi(type) ||
         (type.is_pointer() && !type.has(Trait::Opaque) &&
          one_of(type.storage(), StorageClass::StorageBuffer, StorageClass::Workgroup) &&
          type.module().features.has(Capability::VariablePointers));
}

bool can_select(Type type) {
  if (!can_pass_through_phi(type)) return false;
  if (type.lane_type().is_scalar() || type.is_pointer()) return true;
  return type.module().features.is_at_least(4) &&
         type.is(Op::TypeMatrix, Op::TypeArray, Op::TypeStruct);
}

}  // namespace spur::ir
