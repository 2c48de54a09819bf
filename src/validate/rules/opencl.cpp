// The extended instruction set OpenCL.std.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum StorageClass;

constexpr Pattern kHalf = kFloat.bits(16);

void check_pointer(Operand pointer, bool is_read_only, Pattern pointee, const Type& reference) {
  expect(pointer, kPointer);
  const StorageClass storage = pointer.type().storage();
  require(one_of(storage, Generic, CrossWorkgroup, Workgroup, StorageClass::Function) ||
              (is_read_only && storage == UniformConstant),
          pointer, "cannot point into {} memory", storage);
  if (pointer.type().pointee()) expect(pointer, pointee.behind_pointer(), reference);
}

void check_size(const Module& module, Operand size) {
  require(one_of(module.addressing, AddressingModel::Physical32, AddressingModel::Physical64,
                 AddressingModel::PhysicalStorageBuffer64),
          *size.user, "needs a physical addressing model");
  expect(size, kInt.bits(module.pointer_width()));
}

// The last operand points to a second result.
void check_with_output(const Inst& inst, Pattern output) {
  expect(inst.result(), kFloats);
  const uint32_t last = inst.operand_count() - 1;
  for (uint32_t number = 0; number < last; ++number) expect(inst.operand(number), kSame);
  check_pointer(inst.operand(last), false, output, inst.type());
}

void check_geometric(const Inst& inst, Pattern result, Pattern operands) {
  signature(inst, result, operands);
  const auto [first, second] = inst.operands<2>();
  expect(second, first.type());
  require(first.type().lanes <= 4, first, "can have at most 4 components");
}

void check_load(const Module& module, const Inst& inst, Pattern result, Pattern pointee) {
  const auto [offset, pointer, count] = inst.operands<3>();
  expect(inst.result(), result);
  check_size(module, offset);
  check_pointer(pointer, true, pointee, inst.type());
  require(!count || count.literal() == inst.type().lanes, inst,
          "n must be the result's {} components", inst.type().lanes);
}

void check_store(const Module& module, const Inst& inst, Pattern stored, Pattern pointee) {
  const auto [data, offset, pointer] = inst.operands<3>();
  signature(inst, kVoid, {stored});
  require(pointee.width == 0 || data.type().width >= 32, data,
          "must have 32- or 64-bit components");
  check_size(module, offset);
  check_pointer(pointer, false, pointee, data.type());
}

void check_shuffle(const Inst& inst) {
  const Operand x = inst.operand(0);
  signature(inst, kNumberVector, {kNumberVector.same_component()});
  for (const Operand vector : {inst.result(), x})
    require(one_of(vector.type().lanes, 2U, 4U, 8U, 16U), vector,
            "must have 2, 4, 8 or 16 components");
  if (inst.operand_count() == 3) expect(inst.operand(1), x.type());
  expect(inst.at(inst.word_count - 1), kIntVector.same_size());
}

void check_upsample(const Inst& inst) {
  const auto [high, low] = inst.operands<2>();
  signature(inst, kInts, {kInts.same_lanes()});
  expect(low, high.type());
  require(inst.type().width >= 16 && inst.type().width == 2 * high.type().width, inst.result(),
          "must be twice as wide as the operands");
}

void check_printf(const Module& module, const Inst& inst) {
  const Operand format = inst.operand(0);
  signature(inst, kInt32, {kPointer});
  const StorageClass storage = format.type().storage();
  require(storage == UniformConstant ||
              (module.has(Extension::SPV_EXT_relaxed_printf_string_address_space) &&
               one_of(storage, CrossWorkgroup, Workgroup, StorageClass::Function, Generic)),
          format, "cannot point into {} memory", storage);
  const Type& text = format.type().pointee();
  require(!text || text.without_array().is(kInt.bits(8)), format, "must point to 8-bit integers");
}

void check_prefetch(const Module& module, const Inst& inst) {
  const auto [pointer, count] = inst.operands<2>();
  expect(inst.result(), kVoid);
  check_pointer(pointer, true, kNumbers, kNothing);
  require(pointer.type().storage() == CrossWorkgroup, pointer,
          "must point into CrossWorkgroup memory");
  check_size(module, count);
}

}  // namespace

void check_opencl(const Module& module, const Inst& inst) {
  using enum OpenClOp;
  const auto op = static_cast<OpenClOp>(inst.word(4));
  switch (op) {
    case fract:
    case modf:
    case sincos: return check_with_output(inst, kSame);
    case frexp:
    case lgamma_r:
    case remquo: return check_with_output(inst, kInts.bits(32).same_lanes());
    case ilogb: return signature(inst, kInts.bits(32), {kFloats.same_lanes()});
    case ldexp:
    case pown:
    case rootn: return signature(inst, kFloats, {kSame, kInts.bits(32).same_lanes()});
    case nan: return signature(inst, kFloats, {kInts.same_size()});
    case cross:
      signature(inst, kFloatVector, {kSame, kSame});
      return require(one_of(inst.type().lanes, 3U, 4U), inst.result(),
                     "must have 3 or 4 components");
    case distance:
    case length:
    case fast_distance:
    case fast_length: return check_geometric(inst, kFloat, kFloats.same_component());
    case normalize:
    case fast_normalize: return check_geometric(inst, kFloats, kSame);
    case u_upsample:
    case s_upsample: return check_upsample(inst);
    case s_mad24:
    case u_mad24:
    case s_mul24:
    case u_mul24: return signature(inst, kInts.bits(32), {kSame, kSame, kSame});
    case vloadn: return check_load(module, inst, kNumberVector, kNumber.same_component());
    case vload_half: return check_load(module, inst, kFloat, kHalf);
    case vload_halfn:
    case vloada_halfn: return check_load(module, inst, kFloatVector, kHalf);
    case vstoren: return check_store(module, inst, kNumberVector, kNumber.same_component());
    case vstore_half:
    case vstore_half_r: return check_store(module, inst, kFloat, kHalf);
    case vstore_halfn:
    case vstore_halfn_r:
    case vstorea_halfn:
    case vstorea_halfn_r: return check_store(module, inst, kFloatVector, kHalf);
    case shuffle:
    case shuffle2: return check_shuffle(inst);
    case printf: return check_printf(module, inst);
    case prefetch: return check_prefetch(module, inst);
    case bitselect: return signature(inst, kNumbers, {kSame, kSame, kSame});
    case select: return signature(inst, kNumbers, {kSame, kSame, kInts.same_size()});
    // The set numbers its integer functions after its float ones.
    default: return signature(inst, op >= s_abs ? kInts : kFloats, {kSame, kSame, kSame});
  }
}

}  // namespace spur::val
