#include "execute/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "execute/compute.hpp"
#include "execute/opencl.hpp"
#include "execute/pipes.hpp"
#include "execute/specialized_sizes.hpp"
#include "semantics/effects.hpp"
#include "semantics/layout.hpp"

namespace spur::execute {
namespace {

using binary::InstView;
using ScalarKind = Scalar::Kind;

constexpr uint64_t kHugeSize = uint64_t{1} << 39;
constexpr uint32_t kDescriptorSize = 64;

uint32_t capped_cells(uint64_t count, uint64_t each) {
  return static_cast<uint32_t>(std::min<uint64_t>(saturate(count) * each, kMaxCells + 1));
}

void make_scalar(Type& type, ScalarKind kind, uint32_t width) {
  if (width > 64) unsupported("numbers of over 64 bits");
  type.scalar = {kind, static_cast<uint8_t>(width)};
  type.cells = 1;
  type.size = type.alignment = std::bit_ceil(type.scalar.bytes());
}

bool is_variable(Op op) { return one_of(op, Op::Variable, Op::UntypedVariableKHR); }

}  // namespace

Declarations::Declarations(const binary::View& view, const Annotations& annotations,
                           const Specialization& specialization)
    : view_(view), annotations_(annotations), definitions_(view.instructions().size() + 1) {
  for (const InstView& inst : view.instructions()) {
    const Effects kind = effects(inst.op());
    if (inst.op() == Op::Function) break;
    if (inst.op() == Op::Capability) {
      grammar::declare(capabilities_, static_cast<Capability>(inst.word(1)));
    } else if (inst.op() == Op::MemoryModel) {
      const auto addressing = static_cast<AddressingModel>(inst.word(1));
      if (addressing == AddressingModel::Physical32) pointer_width_ = 32;
      has_addresses_ = one_of(addressing, AddressingModel::Physical32, AddressingModel::Physical64);
    } else if (inst.op() == Op::TypeForwardPointer) {
      make_scalar(type_slot(inst.word(1)), ScalarKind::Pointer, pointer_width_);
    } else if (kind.has(Effect::IsType)) {
      declare_type(inst);
    } else if (is_variable(inst.op())) {
      variables_.push_back(variable(inst));
      definition(inst.result_id()).is_address = true;
    } else if (inst.type_id() != 0 && !is_non_semantic(inst.ext_set()) &&
               !is_debug_info(inst.ext_set())) {
      declare_constant(inst, specialization);
    }
  }
  choose_local_memory();
}

void Declarations::choose_local_memory() {
  constexpr uint32_t kMostCells = 1 << 14;
  keeps_locals_in_registers_ = !has_addresses_;
  for (const InstView& inst : view_.instructions()) {
    if (!is_variable(inst.op()) || !is_in_registers(static_cast<StorageClass>(inst.word(3))))
      continue;
    const Type* contents = type(inst.type_id())->element;
    keeps_locals_in_registers_ = contents && contents->cells <= kMostCells;
  }
}

bool Declarations::is_in_registers(StorageClass storage) const {
  return keeps_locals_in_registers_ &&
         one_of(storage, StorageClass::Function, StorageClass::Private);
}

const Type* Declarations::type(uint32_t id) const {
  const InstView* inst = view_.definition(id);
  return inst && is_type(inst->op()) ? definitions_[view_.ordinal_of(id)].type : nullptr;
}

Type& Declarations::type_slot(uint32_t id) {
  Type*& slot = definition(id).type;
  if (!slot) slot = &types_.emplace_back();
  return *slot;
}

void Declarations::declare_type(const InstView& inst) {
  const uint32_t id = inst.result_id();
  Type& type = type_slot(id);
  type.op = inst.op();
  type.id = id;
  switch (inst.op()) {
    case Op::TypeVoid:
    case Op::TypeFunction: break;
    case Op::TypeBool: make_scalar(type, ScalarKind::Bool, 1); break;
    case Op::TypeInt:
      make_scalar(type, inst.word(3) != 0 ? ScalarKind::Signed : ScalarKind::Unsigned,
                  inst.word(2));
      break;
    case Op::TypeFloat:
      make_scalar(type, inst.word_count() > 3 ? ScalarKind::OtherFloat : ScalarKind::Float,
                  inst.word(2));
      break;
    case Op::TypeVector:
    case Op::TypeMatrix: declare_sequence(type, inst.word(2), inst.word(3)); break;
    case Op::TypeArray:
    case Op::TypeVectorIdEXT:
      if (constant(inst.word(3)) == 0) unsupported("an array of no elements");
      declare_sequence(type, inst.word(2), constant(inst.word(3)));
      break;
    case Op::TypeRuntimeArray: declare_sequence(type, inst.word(2), 0); break;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
      type.rows = std::max(saturate(constant(inst.word(4))), 1U);
      declare_sequence(type, inst.word(2),
                       uint64_t{type.rows} * std::max(saturate(constant(inst.word(5))), 1U));
      break;
    case Op::TypeNodePayloadArrayAMDX: unsupported("an array of node payloads");
    case Op::TypeStruct: declare_struct(type, inst); break;
    case Op::TypePointer: type.element = &type_slot(inst.word(3)); [[fallthrough]];
    case Op::TypeUntypedPointerKHR:
      make_scalar(type, ScalarKind::Pointer, pointer_width_);
      type.storage = static_cast<StorageClass>(inst.word(2));
      type.stride = annotations_.find(id, Decoration::ArrayStride).value_or(0);
      break;
    default: make_scalar(type, ScalarKind::Handle, 64); break;
  }
  if (one_of(type.op, Op::TypeVectorIdEXT, Op::TypeCooperativeMatrixKHR,
             Op::TypeCooperativeMatrixNV)) {
    type.has_specialized_size = std::ranges::any_of(inst.words().subspan(3), [&](uint32_t size) {
      return effects(view_.definition(size)->op()).has(Effect::IsSpecConstant);
    });
  }
  // The walks over a type recurse.
  if (type.depth > 255) unsupported("types nested more than 255 deep");
}

void Declarations::declare_sequence(Type& type, uint32_t element_id, uint64_t count) {
  const Type& element = type_slot(element_id);
  type.element = &element;
  type.count = count;
  type.scalar = element.scalar;
  type.cells = capped_cells(count, element.cells);
  type.depth = element.depth + 1;
  type.stride = distance(type.id, Decoration::ArrayStride, Decoration::ArrayStrideIdEXT)
                    .value_or(element.size);
  // Three lanes take the room of four.
  const bool is_vector = type.op == Op::TypeVector;
  const uint64_t slots = is_vector ? std::bit_ceil(count) : count;
  type.size = type.stride != 0 && slots > kHugeSize / type.stride ? kHugeSize : slots * type.stride;
  type.alignment = is_vector ? type.size : element.alignment;
}

void Declarations::declare_struct(Type& type, const InstView& inst) {
  const bool is_packed = annotations_.has(type.id, Decoration::CPacked);
  type.is_block = annotations_.has(type.id, Decoration::Block) ||
                  annotations_.has(type.id, Decoration::BufferBlock);
  for (const uint32_t id : inst.words().subspan(2)) {
    const Type& part = type_slot(id);
    const auto number = static_cast<uint32_t>(type.count++);
    const uint64_t alignment = is_packed ? 1 : part.alignment;
    const uint64_t offset = distance(type.id, Decoration::Offset, Decoration::OffsetIdEXT, number)
                                .value_or(round_up(type.size, alignment));
    const uint32_t stride =
        annotations_.find(type.id, Decoration::MatrixStride, number).value_or(0);
    const bool by_rows = stride != 0 && annotations_.has(type.id, Decoration::RowMajor, number);
    type.members.push_back({&part, type.cells, offset, 2 * stride + (by_rows ? 1 : 0)});
    type.cells = capped_cells(1, uint64_t{type.cells} + part.cells);
    type.size = std::clamp(offset + part.size, type.size, kHugeSize);
    type.alignment = std::max(type.alignment, alignment);
    type.depth = std::max(type.depth, part.depth + 1);
  }
  type.size = round_up(type.size, type.alignment);
}

std::optional<uint64_t> Declarations::distance(uint32_t target, Decoration literal, Decoration id,
                                               uint32_t member) {
  if (const auto given = annotations_.find(target, id, member)) return constant(*given);
  return annotations_.find(target, literal, member);
}

void Declarations::declare_constant(const InstView& inst, const Specialization& specialization) {
  // Such a constant may still be the initializer of a variable.
  if (type(inst.type_id())->cells > kMaxCells) return;
  const Operand self = value(inst.result_id());
  const auto set = [&](uint64_t bits) {
    const auto id = annotations_.find(inst.result_id(), Decoration::SpecId);
    const auto given = id ? specialization.find(*id) : specialization.end();
    if (given != specialization.end())
      bits = self.type->scalar.width == 1 ? given->second != 0 : given->second;
    registers_[self.first] = {bits & low_bits(self.type->scalar.width)};
  };
  switch (inst.op()) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return set(1);
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return set(0);
    case Op::Constant:
    case Op::SpecConstant:
      return set(inst.word(3) | (inst.word_count() > 4 ? uint64_t{inst.word(4)} << 32 : 0));
    case Op::ConstantSizeOfEXT: return set(kDescriptorSize);
    case Op::ConstantPipeStorage: return set(handle_of_pipe_storage(view_.index_of(inst)));
    default: break;
  }
  Instruction operation = resolve(inst);
  if (inst.op() == Op::SpecConstantOp) {
    operation.op = static_cast<Op>(inst.word(3));
    operation.literals.erase(operation.literals.begin());
  } else if (one_of(inst.op(), Op::ConstantNull, Op::ConstantComposite, Op::SpecConstantComposite,
                    Op::ConstantCompositeReplicateEXT, Op::SpecConstantCompositeReplicateEXT)) {
    operation.op = Op::CompositeConstruct;
  }
  if ((inst.op() == Op::SpecConstantOp && self.type->is_pointer()) || names_address(inst)) {
    definition(inst.result_id()).is_address = true;
    address_constants_.push_back(std::move(operation));
    return;
  }
  FloatUnit floats;
  try {
    require_matching_sizes(operation);
    if (!compute({operation, registers_.data()}, floats))
      compute_stand_in({operation, registers_.data()}, floats);
  } catch (const Halt&) {
    // A constant is not executed, so what would be undefined behaviour is only undefined.
    std::fill_n(registers_.begin() + self.first, self.type->cells, kUndefinedCell);
  }
}

bool Declarations::names_address(const InstView& inst) {
  for (uint32_t at = inst.first_operand(); at < inst.word_count(); ++at) {
    if (is_id(view_.kinds(inst)[at]) && definition(inst.word(at)).is_address) return true;
  }
  return false;
}

Register Declarations::allocate(uint32_t cells) {
  constexpr size_t kMostRegisters = 1 << 23;
  if (cells > kMaxCells || registers_.size() + cells > kMostRegisters)
    unsupported(fmt::format("values of over {} numbers, or {} in all", kMaxCells, kMostRegisters));
  const auto first = static_cast<Register>(registers_.size());
  registers_.resize(registers_.size() + cells, kUndefinedCell);
  return first;
}

Register Declarations::add_constant(uint64_t bits) {
  const Register added = allocate(1);
  registers_[added] = {bits};
  return added;
}

Operand Declarations::value(uint32_t id) {
  Definition& known = definition(id);
  if (!known.type) {
    Type& type = type_slot(view_.definition(id)->type_id());
    known = {&type, allocate(type.cells)};
  }
  return {known.type, known.first};
}

Variable Declarations::variable(const InstView& inst) {
  const bool is_typed = inst.op() == Op::Variable;
  const uint32_t initializer = is_typed ? 4 : 5;
  const Operand pointer = value(inst.result_id());
  return {inst.result_id(), static_cast<StorageClass>(inst.word(3)),
          is_typed                ? pointer.type->element
          : inst.word_count() > 4 ? type(inst.word(4))
                                  : nullptr,
          pointer.first,
          inst.word_count() > initializer ? view_.definition(inst.word(initializer)) : nullptr};
}

Instruction Declarations::resolve(const InstView& inst) {
  static const Type kNoType;
  Instruction resolved{
      .op = inst.op(), .set = inst.ext_set(), .index = view_.index_of(inst), .type = &kNoType};
  if (inst.type_id() != 0) {
    const Operand self = value(inst.result_id());
    resolved.type = self.type;
    resolved.result = self.first;
  }
  const OperandKind* kinds = view_.kinds(inst);
  for (uint32_t at = inst.first_operand(); at < inst.word_count(); ++at) {
    const uint32_t word = inst.word(at);
    if (!is_id(kinds[at])) {
      resolved.literals.push_back(word);
    } else if (const InstView& named = *view_.definition(word); is_type(named.op())) {
      resolved.operands.push_back({type(word), 0});
    } else if (named.type_id() != 0 && named.op() != Op::Function) {
      resolved.operands.push_back(value(word));
    }
  }
  if (resolved.set == ExtSet::Glsl) resolved.op = static_cast<Op>(kFirstGlslOp + inst.word(4));
  if (const OpenClFunction* function =
          resolved.set == ExtSet::OpenCl ? opencl_function(inst.word(4)) : nullptr) {
    resolved.op = function->op;
    if (function->op == Op::ExtInst) resolved.opencl = function;
  }
  return resolved;
}

}  // namespace spur::execute
