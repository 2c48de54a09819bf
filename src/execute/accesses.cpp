// The instructions that access memory, other than a load or a store.
#include "execute/compute.hpp"
#include "execute/opencl.hpp"
#include "execute/side_effects.hpp"
#include "semantics/obligations.hpp"

namespace spur::execute {
namespace {

bool is_atomic(Op op) {
  const grammar::Entry* entry = grammar::find(op);
  return entry && entry->op_class == OpClass::Atomic;
}

// The operation that a read-modify-write applies; Op::Nop if it only replaces.
Op modifier_of(Op atomic) {
  switch (atomic) {
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return Op::IAdd;
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return Op::ISub;
    case Op::AtomicSMin: return Op::GlslSMin;
    case Op::AtomicUMin: return Op::GlslUMin;
    case Op::AtomicSMax: return Op::GlslSMax;
    case Op::AtomicUMax: return Op::GlslUMax;
    case Op::AtomicAnd: return Op::BitwiseAnd;
    case Op::AtomicOr: return Op::BitwiseOr;
    case Op::AtomicXor: return Op::BitwiseXor;
    case Op::AtomicFAddEXT: return Op::FAdd;
    case Op::AtomicFMinEXT: return Op::GlslNMin;
    case Op::AtomicFMaxEXT: return Op::GlslNMax;
    default: return Op::Nop;
  }
}

Cell advanced(Cell pointer, Cell count, uint64_t step) {
  return {pointer.bits + count.bits * step, pointer.flaws | count.flaws};
}

Cell inspect_generic(Operation operation, StorageClass storage) {
  const Cell pointer = *operation.cells(0);
  if (operation.inst.op == Op::GenericCastToPtrExplicit)
    return storage == operation.inst.type->storage ? pointer : Cell{0, pointer.flaws};
  using enum MemorySemanticsMask;
  return {storage == StorageClass::Workgroup        ? raw(WorkgroupMemory)
          : storage == StorageClass::CrossWorkgroup ? raw(CrossWorkgroupMemory)
                                                    : 0,
          pointer.flaws};
}

}  // namespace

bool SideEffects::run_access(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  if (is_atomic(inst.op)) {
    run_atomic(invocation, operation);
  } else if (one_of(inst.op, Op::CopyMemory, Op::CopyMemorySized)) {
    copy_memory(invocation, operation);
  } else if (inst.op == Op::GroupAsyncCopy) {
    copy_for_workgroup(invocation, operation);
  } else if (one_of(inst.op, Op::ArrayLength, Op::UntypedArrayLengthKHR)) {
    *operation.result() = memory_.array_length(operation);
  } else if (one_of(inst.op, Op::GlslModf, Op::GlslFrexp)) {
    split_through_pointer(invocation, operation);
  } else if (one_of(inst.op, Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR)) {
    move_matrix(invocation, operation);
  } else if (inst.op == Op::BufferPointerEXT) {
    // A place in the heap stands for the buffer that is described there.
    const Cell place = *operation.cells(0);
    const Resource buffer{Resource::Kind::Descriptor, UINT32_MAX,
                          saturate(memory_.offset_of(place))};
    *operation.result() = {memory_.address(kHost, memory_.resources().id_of(buffer)).bits,
                           place.flaws};
  } else if (is_interpolation(inst.op)) {
    std::vector<Cell> input(inst.type->cells);
    memory_.load(invocation, inst, 0, *inst.type, input.data());
    compute_stand_in(operation, floats_);
    for (uint32_t i = 0; i < input.size(); ++i)
      operation.result()[i] = combine(Op::FAdd, inst.type->scalar, input[i], operation.result()[i],
                                      inst.floats, floats_);
  } else if (one_of(inst.op, Op::GenericCastToPtrExplicit, Op::GenericPtrMemSemantics)) {
    *operation.result() = inspect_generic(operation, memory_.storage_of(*operation.cells(0)));
  } else if (inst.opencl && !inst.opencl->is_pure()) {
    run_opencl(invocation, operation);
  } else {
    return false;
  }
  return true;
}

// The invocation that runs first does it at once, so the others need not wait.
void SideEffects::copy_for_workgroup(Invocation& invocation, Operation operation) {
  enum : size_t { kTarget = 1, kSource, kCount, kStride };
  *operation.result() = {};
  if (invocation.number != 0 && invocation.local_index != 0) return;
  const Type& element = *operation.type_of(kTarget).element;
  const uint64_t count = operation.cells(kCount)->bits;
  if (count > kMaxCells) unsupported("an asynchronous copy of over a million elements");
  memory_.host().inputs().unpaid_steps += count;
  // The stride is that of the side in global memory.
  const auto at = [&](size_t side, uint64_t index) {
    const bool is_local = operation.type_of(side).storage == StorageClass::Workgroup;
    return advanced(*operation.cells(side), is_local ? Cell{1} : *operation.cells(kStride),
                    index * element.size);
  };
  std::vector<Cell> value(element.cells);
  for (uint64_t i = 0; i < count; ++i) {
    memory_.load(invocation, operation.type_of(kSource), at(kSource, i), element, value.data());
    memory_.store(invocation, operation.type_of(kTarget), at(kTarget, i), element, value.data(),
                  operation.inst.index);
  }
}

void SideEffects::run_atomic(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  const size_t last = inst.operands.size() - 1;
  const bool is_flag = one_of(inst.op, Op::AtomicFlagTestAndSet, Op::AtomicFlagClear);
  const Type& type = is_flag                      ? *operation.type_of(0).element
                     : inst.op == Op::AtomicStore ? operation.type_of(last)
                                                  : *inst.type;
  Cell old[4];
  Cell fresh[4];
  if (type.cells > std::size(old)) unsupported("atomics on long vectors");
  memory_.load(invocation, inst, 0, type, old);
  const bool has_value =
      !one_of(inst.op, Op::AtomicLoad, Op::AtomicIIncrement, Op::AtomicIDecrement) && !is_flag;
  const bool compares = one_of(inst.op, Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak);
  for (uint32_t i = 0; i < type.cells; ++i) {
    const Cell given = has_value ? operation.cells(compares ? last - 1 : last)[i]
                                 : Cell{inst.op != Op::AtomicFlagClear};
    const Op modifier = modifier_of(inst.op);
    fresh[i] = modifier == Op::Nop
                   ? given
                   : combine(modifier, type.scalar, old[i], given, inst.floats, floats_);
  }
  if (compares && old[0].bits != operation.cells(last)->bits) fresh[0] = old[0];
  if (compares) fresh[0].flaws |= old[0].flaws | operation.cells(last)->flaws;
  if (inst.op != Op::AtomicLoad) memory_.store(invocation, inst, 0, type, fresh);
  if (is_flag) old[0].bits = old[0].bits != 0 ? 1 : 0;
  for (uint32_t i = 0; i < inst.type->cells; ++i)
    operation.result()[i] = invocation.is_helper ? kUndefinedCell : old[i];
}

void SideEffects::copy_memory(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  if (inst.op == Op::CopyMemory) {
    const Type& type = operation.type_of(0).element ? *operation.type_of(0).element
                                                    : *operation.type_of(1).element;
    if (type.cells > kMaxCells) unsupported("a copy of so large a variable");
    std::vector<Cell> cells(type.cells);
    memory_.load(invocation, inst, 1, type, cells.data());
    return memory_.store(invocation, inst, 0, type, cells.data());
  }
  const Cell size = *operation.cells(2);
  if (!size.is_defined()) undefined_behaviour("the size is undefined");
  const bool has_cells = program_.declarations.is_in_registers(operation.type_of(0).storage) ||
                         program_.declarations.is_in_registers(operation.type_of(1).storage);
  if (has_cells) unsupported("a sized copy of a shader's local variable");
  memory_.copy(invocation, *operation.cells(0), *operation.cells(1), size.bits, inst.index);
}

// Runs the form that gives a struct, in registers of its own.
void SideEffects::split_through_pointer(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  const uint32_t lanes = inst.type->cells;
  const Type& second = operation.type_of(1).element ? *operation.type_of(1).element : *inst.type;
  const Type pair{.op = Op::TypeStruct, .cells = 2 * lanes, .members = {{inst.type}, {&second}}};
  const Instruction split{.op = inst.op == Op::GlslModf ? Op::GlslModfStruct : Op::GlslFrexpStruct,
                          .type = &pair,
                          .result = lanes,
                          .operands = {{inst.type, 0}}};
  std::vector<Cell> cells(size_t{3} * lanes);
  std::copy_n(operation.cells(0), lanes, cells.begin());
  compute({split, cells.data()}, floats_);
  std::copy_n(&cells[lanes], lanes, operation.result());
  memory_.store(invocation, inst, 1, second, &cells[size_t{2} * lanes]);
}

void SideEffects::move_matrix(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  const bool loads = inst.op == Op::CooperativeMatrixLoadKHR;
  const size_t layout = loads ? 1 : 2;
  const Type& matrix = loads ? *inst.type : operation.type_of(1);
  const Type& pointer_type = operation.type_of(0);
  const uint32_t columns = matrix.cells / matrix.rows;
  const bool by_rows =
      operation.cells(layout)->bits != raw(CooperativeMatrixLayout::ColumnMajorKHR);
  const Cell stride = inst.operands.size() > layout + 1 ? *operation.cells(layout + 1)
                                                        : Cell{by_rows ? columns : matrix.rows};
  const uint64_t unit = pointer_type.element ? pointer_type.element->size : 1;
  for (uint32_t at = 0; at < matrix.cells; ++at) {
    const uint64_t major = by_rows ? at / columns : at % columns;
    const uint64_t minor = by_rows ? at % columns : at / columns;
    const Cell pointer = advanced(advanced(*operation.cells(0), stride, major * unit), {minor},
                                  matrix.element->size);
    if (loads) {
      memory_.load(invocation, pointer_type, pointer, *matrix.element, operation.result() + at);
    } else {
      memory_.store(invocation, pointer_type, pointer, *matrix.element, operation.cells(1) + at,
                    inst.index);
    }
  }
}

void SideEffects::run_opencl(Invocation& invocation, Operation operation) {
  using Form = OpenClFunction::Form;
  const Instruction& inst = operation.inst;
  const OpenClFunction& function = *inst.opencl;
  if (function.form == Form::Prefetch) return;
  if (function.form == Form::Print) return print_in_kernel(invocation, operation);
  if (function.form != Form::Lanes) return move_vector(invocation, operation);
  const size_t pointer = inst.operands.size() - 1;
  const Type* type = operation.type_of(pointer).element;
  if (!type) unsupported("a second result through an untyped pointer");
  std::vector<Cell> stored(type->cells);
  compute_opencl_lanes(operation, function.result, *inst.type, operation.result(), floats_);
  compute_opencl_lanes(operation, function.stored, *type, stored.data(), floats_);
  memory_.store(invocation, inst, pointer, *type, stored.data());
}

// vloadn, vstoren, and their forms that convert from and to 16-bit floats.
void SideEffects::move_vector(Invocation& invocation, Operation operation) {
  const Instruction& inst = operation.inst;
  const OpenClFunction& function = *inst.opencl;
  const bool loads = function.form == OpenClFunction::Form::Load;
  const size_t offset = loads ? 0 : 1;
  const Type& vector = loads ? *inst.type : operation.type_of(0);
  const Type lane = Type::of(function.has_halves ? Scalar{Scalar::Kind::Float, 16} : vector.scalar);
  const Type& pointer_type = operation.type_of(offset + 1);
  const Cell first =
      advanced(*operation.cells(offset + 1), *operation.cells(offset),
               (function.is_aligned && vector.cells == 3 ? 4 : vector.cells) * lane.size);
  const auto rounding =
      static_cast<Rounding>(!loads && inst.literals.size() > 1 ? inst.literals[1] : 0);
  const auto converted = [&](Cell cell, uint32_t from, uint32_t to) {
    return from == to ? cell : Cell{from_real(to_real(cell.bits, from), to, rounding), cell.flaws};
  };
  for (uint32_t i = 0; i < vector.cells; ++i) {
    const Cell pointer = advanced(first, {i}, lane.size);
    if (loads) {
      Cell& out = operation.result()[i];
      memory_.load(invocation, pointer_type, pointer, lane, &out);
      out = converted(out, lane.scalar.width, vector.scalar.width);
    } else {
      const Cell cell = converted(operation.cells(0)[i], vector.scalar.width, lane.scalar.width);
      memory_.store(invocation, pointer_type, pointer, lane, &cell, inst.index);
    }
  }
}

}  // namespace spur::execute
