// Conversion instructions.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

constexpr Pattern kAnyFloats = kFloats | kFloatCooperative;
constexpr Pattern kAnyInts = kInts | kIntCooperative;
constexpr Pattern kAnyUints = kUints | kUintCooperative;
constexpr Pattern kPointers = kPointer | shaped(Shape::PointerVector);

// Vulkan only widens these formats to other floats.
void check_microscaling(const Inst& inst) {
  const bool takes = inst.operand(0).type().holds(Content::Microscaling);
  const bool makes = inst.type().holds(Content::Microscaling);
  require(inst.is(Op::FConvert) || (!takes && !makes), inst,
          "[OpConvertFToU-12465] cannot convert between integers and a microscaling format");
  require(!makes, inst.result(),
          takes ? "[OpFConvert-12466] [OpFConvert-12467] cannot have another microscaling format"
                : "[OpFConvert-12466] cannot have a microscaling format");
}

void check_numeric(const Module& module, const Inst& inst, Pattern to, Pattern from) {
  const Operand input = inst.operand(0);
  expect(inst.result(), to);
  expect(input, from);
  if (inst.type().is(kCooperative) || input.type().is(kCooperative)) {
    check_cooperative_conversion(module, inst);
  } else {
    expect(input, from.same_lanes());
  }
  if (module.is_vulkan && has_any(module.all_contents, Content::Microscaling))
    check_microscaling(inst);
}

void check_resize(const Module& module, const Inst& inst, Pattern to, Pattern from) {
  check_numeric(module, inst, to, from);
  const Operand input = inst.operand(0);
  const bool changes = inst.is(Op::FConvert) ? input.type().component() != inst.type().component()
                                             : input.type().width != inst.type().width;
  require(changes, input, "already has the width of the result");
}

void check_address_conversion(const Module& module, const Inst& inst, const Type& pointers,
                              const Type& integer) {
  require(module.addressing != AddressingModel::Logical, inst,
          "pointers have no address in the Logical addressing model");
  expect(inst.operand(0), kAnyType.same_lanes());
  if (module.addressing != AddressingModel::PhysicalStorageBuffer64) return;
  require(pointers.component().storage() == PhysicalStorageBuffer, inst,
          "only PhysicalStorageBuffer pointers have an address");
  require(!module.is_vulkan || integer.width == 64, inst,
          "[PhysicalStorageBuffer64-04710] an address must be a 64-bit integer");
}

void check_generic_cast(const Inst& inst, Operand generic, Operand specific) {
  signature(inst, kPointers, {kPointers.same_lanes()});
  const Type& from = generic.type().component();
  const Type& to = specific.type().component();
  require(from.storage() == Generic, generic, "must be a Generic pointer");
  require(one_of(to.storage(), Workgroup, CrossWorkgroup, StorageClass::Function, CodeSectionINTEL),
          specific, "must point into Workgroup, CrossWorkgroup or Function memory");
  require(from.pointee() == to.pointee(), inst, "a cast cannot change the type that is pointed to");
}

void check_pointer_bitcast(const Module& module, const Inst& inst, Operand other) {
  if (other.type().is(kPointer)) return;
  const bool takes_vectors =
      module.minor_version >= 5 || module.has(Extension::SPV_KHR_physical_storage_buffer);
  require(other.type().is(kInt) || (takes_vectors && other.type().is(kIntVector.bits(32))), inst,
          takes_vectors
              ? "a pointer converts only to and from pointers, integers and vectors of "
                "32-bit integers"
              : "before SPIR-V 1.5, a pointer converts only to and from pointers and integers");
}

void check_bitcast(const Module& module, const Inst& inst) {
  constexpr Pattern kCastable = kNumbers | kPointer | kCooperative;
  const Operand input = inst.operand(0);
  const Type& to = inst.type();
  const Type& from = input.type();
  signature(inst, kCastable, kCastable);
  if (to.is(kCooperative) || from.is(kCooperative)) {
    check_same_cooperative_shape(inst, to, from);
    return expect(input, kCooperative.same_width());
  }
  if (to.is(kPointer)) {
    require(!inst.is(Role::LogicalPointer), inst, "cannot make a logical pointer");
    return check_pointer_bitcast(module, inst, input);
  }
  if (from.is(kPointer)) return check_pointer_bitcast(module, inst, inst.result());
  if (to.holds(Content::SpecSizedVector) || from.holds(Content::SpecSizedVector)) return;
  require(uint64_t{to.width} * to.lanes == uint64_t{from.width} * from.lanes, input,
          "must have as many bits as {}, but has type {}", to, from);
}

void check_bitcast_extract(const Module& module, const Inst& inst) {
  const Operand base = inst.operand(0);
  signature(inst, kNumbers, {kNumbers.same_lanes(), kInt});
  require(base.type().width > inst.type().width, base, "must be wider than the result");
  if (!module.is_vulkan) return;
  require(inst.type().holds(Content::SubByteFloat), inst.result(),
          "[Result-12468] must be made of 4- or 6-bit floats");
  require(base.type().is(kInts), base, "[Base-12469] must be made of integers");
}

void check_by_opcode(const Module& module, const Inst& inst) {
  const Operand input = inst.operand(0);
  switch (inst.op) {
    case Op::ConvertFToU: return check_numeric(module, inst, kAnyUints, kAnyFloats);
    case Op::ConvertFToS: return check_numeric(module, inst, kAnyInts, kAnyFloats);
    case Op::ConvertSToF:
    case Op::ConvertUToF: return check_numeric(module, inst, kAnyFloats, kAnyInts);
    case Op::UConvert: return check_resize(module, inst, kAnyUints, kAnyInts);
    case Op::SConvert: return check_resize(module, inst, kAnyInts, kAnyInts);
    case Op::FConvert: return check_resize(module, inst, kAnyFloats, kAnyFloats);
    case Op::QuantizeToF16: return signature(inst, kFloats.bits(32), {kSame});
    case Op::SatConvertSToU:
    case Op::SatConvertUToS: return signature(inst, kInts, {kInts.same_lanes()});
    case Op::ConvertPtrToU:
      signature(inst, module.has(Capability::MaskedGatherScatterINTEL) ? kUints : kUint,
                {kPointers});
      return check_address_conversion(module, inst, input.type(), inst.type());
    case Op::ConvertUToPtr:
      signature(inst, kPointers, {kInts});
      return check_address_conversion(module, inst, inst.type(), input.type());
    case Op::PtrCastToGeneric: return check_generic_cast(inst, inst.result(), input);
    case Op::GenericCastToPtrExplicit:
      require(inst.type().component().storage() == inst.operand(1).as<StorageClass>(),
              inst.result(), "must point into {} memory", inst.operand(1).as<StorageClass>());
      [[fallthrough]];
    case Op::GenericCastToPtr: return check_generic_cast(inst, input, inst.result());
    case Op::Bitcast: return check_bitcast(module, inst);
    case Op::BitcastExtractEXT: return check_bitcast_extract(module, inst);
    default: return;
  }
}

}  // namespace

void check_conversion(const Module& module, const Inst& inst) {
  check_by_opcode(module, inst);
  require(!inst.is(Role::Narrow) || inst.is(Op::UConvert, Op::SConvert, Op::FConvert),
          inst.result(),
          "is an 8- or 16-bit type, which this module's capabilities only allow a change of width "
          "to make");
}

}  // namespace spur::val
