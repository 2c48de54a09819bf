// The instructions that only move cells or bits around.
#include <algorithm>

#include "execute/compute.hpp"
#include "execute/image_access.hpp"

namespace spur::execute {
namespace {

uint64_t first_cell_at(const Type& whole, std::span<const uint32_t> path) {
  uint64_t first = 0;
  const Type* type = &whole;
  for (const uint32_t index : path) {
    if (index >= type->count) undefined_behaviour("an index is past the end of a composite");
    first += type->first_cell_of(index);
    type = &type->part(index);
  }
  return first;
}

void construct(Operation operation) {
  const uint32_t cells = operation.inst.type->cells;
  Cell* const out = operation.result();
  if (operation.inst.operands.empty()) std::fill_n(out, cells, Cell());
  // A single constituent may stand for all.
  for (uint32_t done = 0, i = 0; done < cells && !operation.inst.operands.empty(); ++i) {
    const size_t operand = i % operation.inst.operands.size();
    const uint32_t count = std::min(operation.type_of(operand).cells, cells - done);
    std::copy_n(operation.cells(operand), count, out + done);
    done += count;
  }
}

// Poison becomes any value at all, so a comparison of two runs must still know of it.
void freeze(Operation operation, const FloatUnit& floats) {
  const uint32_t cells = std::min(operation.inst.type->cells, operation.type_of(0).cells);
  std::ranges::transform(std::span(operation.cells(0), cells), operation.result(), [&](Cell cell) {
    return cell.is_defined() || floats.forgives_specials() ? cell : Cell{cell.bits};
  });
}

void shuffle(Operation operation) {
  const uint32_t split = operation.type_of(0).cells;
  Cell* out = operation.result();
  for (const uint32_t lane :
       std::span(operation.inst.literals)
           .first(std::min<size_t>(operation.inst.literals.size(), operation.inst.type->cells))) {
    *out++ = lane < split                                ? operation.cells(0)[lane]
             : lane - split < operation.type_of(1).cells ? operation.cells(1)[lane - split]
                                                         : kUndefinedCell;
  }
}

void select(Operation operation) {
  const bool by_lane = operation.type_of(0).cells > 1;
  for (uint32_t i = 0; i < operation.inst.type->cells; ++i) {
    const Cell condition = operation.cells(0)[by_lane ? i : 0];
    Cell chosen = operation.cells(condition.bits != 0 ? 1 : 2)[i];
    const Cell other = operation.cells(condition.bits != 0 ? 2 : 1)[i];
    if (other.bits != chosen.bits || !other.is_defined()) chosen.flaws |= condition.flaws;
    operation.result()[i] = chosen;
  }
}

uint32_t dynamic_lane(Operation operation) {
  const auto lane = static_cast<uint64_t>(operation.index(operation.inst.operands.size() - 1));
  if (lane >= operation.type_of(0).cells) undefined_behaviour("an index is outside its vector");
  return static_cast<uint32_t>(lane);
}

// Lane 0 is in the lowest bits.
void bitcast(Operation operation, const FloatUnit& floats) {
  const Type& from = operation.type_of(0);
  const Type& to = *operation.inst.type;
  const uint32_t step = std::min(from.scalar.width, to.scalar.width);
  const uint32_t total = std::min(from.cells * from.scalar.width, to.cells * to.scalar.width);
  std::fill_n(operation.result(), to.cells, Cell());
  for (uint32_t bit = 0; bit < total; bit += step) {
    const Cell source = floats.bits_of(operation.cells(0)[bit / from.scalar.width], from.scalar);
    Cell& target = operation.result()[bit / to.scalar.width];
    target.bits |= (source.bits >> bit % from.scalar.width & low_bits(step))
                   << bit % to.scalar.width;
    target.flaws |= source.flaws;
  }
}

void transpose(Operation operation) {
  const Type& from = operation.type_of(0);
  const uint32_t rows = from.is_matrix() ? from.element->cells : from.cells / from.rows;
  for (uint32_t i = 0; i < from.cells; ++i)
    operation.result()[i % rows * (from.cells / rows) + i / rows] = operation.cells(0)[i];
}

void compare_pointers(Operation operation) {
  const Cell left = *operation.cells(0);
  const Cell right = *operation.cells(1);
  const Type& pointer = operation.type_of(0);
  const uint64_t stride = pointer.stride != 0 ? pointer.stride
                          : pointer.element   ? pointer.element->size
                                              : 1;
  const int64_t distance = static_cast<int64_t>(left.bits - right.bits) /
                           std::max<int64_t>(static_cast<int64_t>(stride), 1);
  const uint64_t bits =
      operation.inst.op == Op::PtrDiff
          ? static_cast<uint64_t>(distance) & low_bits(operation.inst.type->scalar.width)
          : (left.bits == right.bits) == (operation.inst.op == Op::PtrEqual);
  *operation.result() = {bits, (left.flaws | right.flaws) != 0 ? kUndefined : 0U};
}

}  // namespace

bool compute_composite(Operation operation, const FloatUnit& floats) {
  const Instruction& inst = operation.inst;
  Cell* const out = operation.result();
  const uint32_t cells = inst.type->cells;
  switch (inst.op) {
    case Op::Undef:
    case Op::PoisonKHR: std::fill_n(out, cells, kUndefinedCell); break;
    case Op::FreezeKHR: freeze(operation, floats); break;
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::ExpectKHR:
    case Op::ArithmeticFenceEXT:
    case Op::PtrCastToGeneric:
    case Op::GenericCastToPtr:
    case Op::CreatePipeFromPipeStorage:
    case Op::PtrCastToCrossWorkgroupALTERA:
    case Op::CrossWorkgroupCastToPtrALTERA:
    case Op::CooperativeMatrixConvertNV: std::copy_n(operation.cells(0), cells, out); break;
    case Op::CompositeConstruct:
    case Op::CompositeConstructReplicateEXT: construct(operation); break;
    case Op::CompositeExtract:
      std::copy_n(operation.cells(0) + first_cell_at(operation.type_of(0), inst.literals), cells,
                  out);
      break;
    case Op::CompositeInsert:
      std::copy_n(operation.cells(1), cells, out);
      std::copy_n(operation.cells(0), operation.type_of(0).cells,
                  out + first_cell_at(*inst.type, inst.literals));
      break;
    case Op::VectorShuffle: shuffle(operation); break;
    case Op::Select: select(operation); break;
    case Op::VectorExtractDynamic: *out = operation.cells(0)[dynamic_lane(operation)]; break;
    case Op::VectorInsertDynamic:
      std::copy_n(operation.cells(0), cells, out);
      out[dynamic_lane(operation)] = *operation.cells(1);
      break;
    case Op::Bitcast:
    case Op::ConvertPtrToU:
    case Op::ConvertUToPtr:
    case Op::ConvertUToAccelerationStructureKHR:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32: bitcast(operation, floats); break;
    case Op::Transpose:
    case Op::CooperativeMatrixTransposeNV: transpose(operation); break;
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff: compare_pointers(operation); break;
    case Op::SizeOf:
      if (!operation.type_of(0).element) return false;
      *out = {operation.type_of(0).element->size};
      break;
    // A named barrier is where it was made, above how many subgroups it waits for.
    case Op::NamedBarrierInitialize:
      *out = {uint64_t{inst.index} << 32 | operation.cells(0)->bits, operation.cells(0)->flaws};
      break;
    case Op::CooperativeMatrixLengthKHR:
    case Op::CooperativeMatrixLengthNV: *out = {operation.type_of(0).cells}; break;
    // A sampled image is its image in the low half, and its sampler in the high one.
    case Op::SampledImage:
      *out = {(operation.cells(0)->bits & UINT32_MAX) | operation.cells(1)->bits << 32,
              operation.cells(0)->flaws | operation.cells(1)->flaws};
      break;
    case Op::Image:
      *out = {operation.cells(0)->bits & UINT32_MAX, operation.cells(0)->flaws};
      break;
    case Op::ImageSparseTexelsResident:
      *out = {is_resident(operation.cells(0)->bits), operation.cells(0)->flaws};
      break;
    default: return false;
  }
  return true;
}

}  // namespace spur::execute
