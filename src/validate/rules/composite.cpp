// Composite instructions.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr uint32_t kMaxIndexes = 255;
constexpr uint32_t kUndefinedLane = 0xFFFFFFFF;

void require_full_support(const Inst& inst, const Type& type) {
  require(!type.holds(Content::Narrow8, Content::Narrow16), inst,
          "{} holds 8- or 16-bit numbers, which this module's capabilities only allow to be stored",
          type);
}

// How many parts a composite has, if that is known.
std::optional<uint64_t> part_count(const Type& type) {
  if (type.is(Op::TypeStruct)) return type.member_count();
  if (type.is(kVector | kMatrix) && !type.holds(Content::SpecSizedVector)) return type.lanes;
  return type.length();
}

bool is_composite(const Type& type) {
  return type.is(kVector | kMatrix | kCooperative) ||
         type.is(Op::TypeStruct, Op::TypeArray, Op::TypeRuntimeArray, Op::TypeNodePayloadArrayAMDX);
}

[[gnu::always_inline]] inline const Type& indexed_type(Operand composite) {
  const Inst& inst = *composite.user;
  const uint32_t count = composite.remaining() - 1;
  require(count > 0, inst, "needs at least one index");
  require(count <= kMaxIndexes, inst, "has {} indexes, over the limit of {}", count, kMaxIndexes);
  const Type* type = &composite.type();
  for (uint32_t at = composite.position + 1; at < inst.word_count; ++at) {
    const uint32_t index = inst.words[at];
    require(is_composite(*type), inst, "index {} goes into {}, which is not a composite", index,
            *type);
    const std::optional<uint64_t> size = part_count(*type);
    require(!size || index < *size, inst, "index {} is past the end of {}", index, *type);
    type = type->is(Op::TypeStruct) ? &type->member(index) : &type->element();
  }
  return *type;
}

void check_vector_construct(const Inst& inst) {
  const Type& vector = inst.type();
  require(inst.operand_count() >= 2 || vector.holds(Content::IdSizedVector) || vector.lanes == 1,
          inst, "a vector needs at least two constituents");
  uint64_t lanes = 0;
  bool is_known = !vector.holds(Content::SpecSizedVector);
  for (Operand part = inst.operand(0); part; part = part.next()) {
    if (part.type() != vector.element() || !part.type().is(kScalar))
      expect(part, (kScalar | kVector | kPointer).same_component());
    lanes += part.type().lanes;
    is_known = is_known && !part.type().holds(Content::SpecSizedVector);
  }
  require(lanes == vector.lanes || !is_known, inst, "gives {} components for {}, which has {}",
          lanes, vector, vector.lanes);
}

void check_construct(const Inst& inst) {
  const Type& type = inst.type();
  if (type.is(kVector)) return check_vector_construct(inst);
  require(is_composite(type) && !type.is(Op::TypeRuntimeArray), inst.result(),
          "must be a composite type");
  const std::optional<uint64_t> size = type.is(kCooperative) ? 1 : part_count(type);
  require(!known_to_differ(size, inst.operand_count()), inst,
          "gives {} constituents for {}, which has {}", inst.operand_count(), type,
          size.value_or(0));
  for (uint32_t number = 0; number < inst.operand_count(); ++number)
    expect(inst.operand(number), type.is(Op::TypeStruct) ? type.member(number) : type.element());
}

bool is_continuation(const Inst& inst) {
  return inst.is(Op::CompositeConstructContinuedINTEL, Op::ConstantCompositeContinuedINTEL,
                 Op::SpecConstantCompositeContinuedINTEL);
}

void check_continued_constituents(const Module& module, const Inst& inst) {
  const Type& type = inst.type();
  require(type.is(Op::TypeStruct, Op::TypeArray), inst.result(),
          "must be a struct or an array, to be continued");
  uint64_t count = 0;
  for (const Inst* piece = &inst; piece == &inst || is_continuation(*piece);
       piece = &module.after(*piece)) {
    for (Operand part = piece->operand(0); part; part = part.next(), ++count) {
      const Type& wanted = type.is(Op::TypeStruct) ? type.member(count) : type.element();
      if (wanted) expect(part, wanted);
    }
  }
  require(!known_to_differ(part_count(type), count), inst,
          "with its continuations, gives {} constituents for {}, which has {}", count, type,
          part_count(type).value_or(0));
}

void check_replicate(const Inst& inst) {
  const Type& type = inst.type();
  const Operand value = inst.operand(0);
  require(is_composite(type) || type.is(Op::TypeTensorARM), inst.result(),
          "must be a composite type");
  if (!type.is(Op::TypeStruct)) return expect(value, type.element());
  for (const Type* member : type.members()) expect(value, *member);
}

void check_shuffle(const Inst& inst) {
  const auto [first, second, components] = inst.operands<3>();
  expect(inst.result(), kVector);
  expect(first, kVector.same_component());
  expect(second, kVector.same_component());
  require(!known_to_differ(part_count(inst.type()), components.remaining()), inst,
          "selects {} components for {}, which has {}", components.remaining(), inst.type(),
          inst.type().lanes);
  if (!part_count(first.type()) || !part_count(second.type())) return;
  const uint64_t available = uint64_t{first.type().lanes} + second.type().lanes;
  for (uint32_t at = components.position; at < inst.word_count; ++at) {
    require(inst.words[at] < available || inst.words[at] == kUndefinedLane, inst,
            "selects component {}, but the vectors have {} in all", inst.words[at], available);
  }
}

void check_transpose(const Inst& inst) {
  signature(inst, kMatrix, {kMatrix.same_component()});
  const Type& result = inst.type();
  const Type& input = inst.operand(0).type();
  require(input.lanes == result.element().lanes && input.element().lanes == result.lanes, inst,
          "{} is not the transpose of {}", result, input);
}

void check_copy_logical(const Module& module, const Inst& inst) {
  const Operand input = inst.operand(0);
  require(input.type() != inst.type(), input, "already has the result's type");
  require(logically_match(module, inst.type(), input.type()), input,
          "has type {}, which does not logically match {}", input.type(), inst.type());
}

}  // namespace

void check_continuation(const Module& module, const Inst& inst, Op first) {
  require_extra(module, module.before(inst).is(first, inst.op), inst,
                "must follow {:a}, or another continuation of one", first);
}

bool check_long_composite(const Module& module, const Inst& inst) {
  if (!is_continuation(module.after(inst))) return false;
  module.check_extra([&] { check_continued_constituents(module, inst); });
  return true;
}

void check_extract(const Inst& inst) {
  expect(inst.result(), indexed_type(inst.operand(0)));
  require(!inst.is(Role::LogicalPointer), inst, "cannot yield a logical pointer");
  require_full_support(inst, inst.type());
}

void check_composite(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::VectorExtractDynamic:
      signature(inst, kScalar, {kVector.same_component(), kInt});
      break;
    case Op::VectorInsertDynamic:
      signature(inst, kVector, {kSame, kScalar.same_component(), kInt});
      break;
    case Op::VectorShuffle: check_shuffle(inst); break;
    case Op::CompositeConstruct:
      if (!check_long_composite(module, inst)) check_construct(inst);
      break;
    case Op::CompositeConstructContinuedINTEL:
      return check_continuation(module, inst, Op::CompositeConstruct);
    case Op::CompositeConstructReplicateEXT: check_replicate(inst); break;
    case Op::CompositeInsert:
      expect(inst.operand(1), kSame);
      expect(inst.operand(0), indexed_type(inst.operand(1)));
      break;
    case Op::Transpose: check_transpose(inst); break;
    case Op::CopyLogical: check_copy_logical(module, inst); break;
    case Op::CopyObject:
      require(!inst.type().is(kVoid), inst.result(), "cannot be void");
      return expect(inst.operand(0), kSame);
    default: return;
  }
  require_full_support(inst, inst.type());
}

}  // namespace spur::val
