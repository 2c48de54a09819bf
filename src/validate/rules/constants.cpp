// Constants, and the specification's miscellaneous instructions.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Op;

void check_spare_bits(const Inst& inst) {
  const Type& type = inst.type();
  const uint32_t used = type.width % 32;
  if (used == 0) return;
  const uint32_t last = inst.words[inst.word_count - 1];
  const bool is_signed = type.shape == raw(Shape::Signed);
  const uint64_t extended = is_signed ? sign_extend(last, used) : last & low_bits(used);
  require(last == static_cast<uint32_t>(extended), inst,
          is_signed ? "the value must be sign-extended from {} bits"
                    : "the value must be zero-extended from {} bits",
          type.width);
}

void require_full_support(const Inst& inst) {
  require(!inst.is(Role::Narrow), inst.result(),
          "holds 8- or 16-bit numbers, which this module's capabilities only allow to be stored");
}

[[gnu::always_inline]] inline void check_constituent(Operand part) {
  require(part->is(Role::Constant) || part->is(Undef, PoisonKHR) ||
              (part->is(Role::GlobalVariable) && part.user->is(Role::SpecConstant)),
          part, "must be a constant or undefined");
  require(part.user->is(Role::SpecConstant) || !part->is(Role::SpecConstant) ||
              part->is(ConstantSizeOfEXT),
          part, "is a specialization constant, so the composite must be one too");
}

// A tensor is made of its elements, or of tensors of one rank less.
void check_tensor_constituents(const Inst& inst) {
  const Type& tensor = inst.type();
  const Inst& shape = tensor.link(4);
  const std::optional<uint64_t> rank = tensor.link(3).integer();
  require(shape, inst.result(), "must be a tensor with a shape");
  require(!known_to_differ(shape.link(3).integer(), inst.operand_count()), inst,
          "must have a constituent for each step of the tensor's first dimension");
  for (Operand part = inst.operand(0); part && rank; part = part.next()) {
    if (*rank == 1) {
      expect(part, tensor.element());
      continue;
    }
    const Type& slice = part.type();
    require(slice.is(TypeTensorARM) && slice.element() == tensor.element() &&
                !known_to_differ(slice.link(3).integer(), *rank - 1),
            part, "must be a tensor of {} with rank {}", tensor.element(), *rank - 1);
    for (uint32_t at = 4; at < shape.word_count; ++at) {
      require(!known_to_differ(shape.link(at).integer(), slice.link(4).link(at - 1).integer()),
              part, "must have the shape of the result's inner dimensions");
    }
  }
}

// While it exists, an instruction has another opcode and lacks its first few operands, so that the
// rules for that opcode can check it. A copy would not find its operands.
class Disguise {
 public:
  Disguise(const Module& module, const Inst& inst, Op op, uint8_t hidden_operands)
      : inst_(module.insts[inst.index - 1]),
        op_(std::exchange(inst_.op, op)),
        first_operand_(std::exchange(inst_.first_operand, inst.first_operand + hidden_operands)) {}
  Disguise(const Disguise&) = delete;
  Disguise& operator=(const Disguise&) = delete;
  ~Disguise() {
    inst_.op = op_;
    inst_.first_operand = first_operand_;
  }

 private:
  Inst& inst_;
  Op op_;
  uint8_t first_operand_;
};

void check_composite_constant(const Module& module, const Inst& inst) {
  const Type& type = inst.type();
  for (Operand part = inst.operand(0); part; part = part.next()) check_constituent(part);
  const bool replicates = inst.is(ConstantCompositeReplicateEXT, SpecConstantCompositeReplicateEXT);
  if (type.is(TypeTensorARM) && !replicates) return check_tensor_constituents(inst);
  if (check_long_composite(module, inst)) return;
  if (type.is(kVector)) expect_rest(inst.operand(0), (kScalar | kPointer).same_component());
  const Disguise disguise(module, inst,
                          replicates ? CompositeConstructReplicateEXT : CompositeConstruct, 0);
  check_composite(module, inst);
}

bool shaders_can_specialize(const Module& module, Op op) {
  if (op == UConvert)
    return module.minor_version >= 4 || module.has(Extension::SPV_AMD_gpu_shader_int16);
  return (op >= IEqual && op <= SLessThanEqual) || (op >= LogicalEqual && op <= Select) ||
         (op >= ShiftRightLogical && op <= Not) ||
         one_of(op, SConvert, FConvert, SNegate, IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod,
                VectorShuffle, CompositeExtract, CompositeInsert, CooperativeMatrixLengthKHR,
                CooperativeMatrixLengthNV);
}

bool kernels_can_specialize(Op op) {
  return one_of(op, ConvertFToS, ConvertSToF, ConvertFToU, ConvertUToF, UConvert, ConvertPtrToU,
                ConvertUToPtr, GenericCastToPtr, PtrCastToGeneric, Bitcast, FNegate, FAdd, FSub,
                FMul, FDiv, FRem, FMod, AccessChain, InBoundsAccessChain, PtrAccessChain,
                InBoundsPtrAccessChain, UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR,
                UntypedPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR);
}

void check_specialized_operation(const Module& module, const Inst& inst) {
  const Op op = inst.operand(0).as<Op>();
  if (op == QuantizeToF16) {
    require_capability(module, inst, Capability::Shader, "specializing OpQuantizeToF16");
  } else if (!shaders_can_specialize(module, op)) {
    require(kernels_can_specialize(op), inst, "cannot perform {}", op);
    require(module.has(Capability::Kernel), inst, "performing {} needs the Kernel capability", op);
  }
  const Disguise disguise(module, inst, op, 1);
  check_instruction(module, inst);
}

void check_undefined_descriptor(const Module& module, const Inst& inst) {
  if (!module.is_vulkan || module.options.before_hlsl_legalization) return;
  require_extra(module,
                !inst.type().is(TypeImage, TypeSampler, TypeSampledImage,
                                TypeAccelerationStructureKHR, TypeTensorARM),
                inst.result(), "[OpUndef-12464] cannot be a descriptor");
}

void check_data(const Inst& inst) {
  const Type& array = inst.type();
  require(array.is(TypeArray) && array.element().is(kInt), inst.result(),
          "must be an array of integers");
  require(inst.operand_count() > 0, inst, "needs at least one word of data");
  if (const std::optional<uint64_t> length = array.length()) {
    const uint64_t words = (*length * array.element().width + 31) / 32;
    require(words == inst.operand_count(), inst, "has {} words of data, but {} takes {}",
            inst.operand_count(), array, words);
  }
}

}  // namespace

void check_number(const Inst& inst) {
  check_spare_bits(inst);
  require_full_support(inst);
}

void check_constant(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case ConstantTrue:
    case ConstantFalse:
    case SpecConstantTrue:
    case SpecConstantFalse: expect(inst.result(), kBool); break;
    case ConstantComposite:
    case SpecConstantComposite:
    case ConstantCompositeReplicateEXT:
    case SpecConstantCompositeReplicateEXT: check_composite_constant(module, inst); break;
    case ConstantCompositeContinuedINTEL:
      return check_continuation(module, inst, ConstantComposite);
    case SpecConstantCompositeContinuedINTEL:
      return check_continuation(module, inst, SpecConstantComposite);
    case ConstantSampler: return expect(inst.result(), declared_by(TypeSampler));
    case ConstantNull:
      require(!inst.type().holds(Content::NoNullValue), inst.result(), "has no null value");
      if (inst.type().is(kPointer)) check_variable_pointer(module, inst, inst.type());
      break;
    case SpecConstantOp: check_specialized_operation(module, inst); break;
    case ConstantDataKHR:
    case SpecConstantDataKHR: return check_data(inst);
    case ConstantSizeOfEXT:
      require(inst.type().is(kInt32) || inst.type().is(kInt.bits(64)), inst.result(),
              "must be a 32- or 64-bit integer");
      return require(inst.operand(0)->is(TypeBufferEXT, TypeImage, TypeSampler,
                                         TypeAccelerationStructureKHR, TypeTensorARM),
                     inst.operand(0), "must be a descriptor type");
    case Undef: check_undefined_descriptor(module, inst); [[fallthrough]];
    case PoisonKHR: require(!inst.type().is(kVoid), inst.result(), "cannot be void"); break;
    case FreezeKHR: return module.check_extra([&] { expect(inst.operand(0), kSame); });
    case AssumeTrueKHR: return expect(inst.operand(0), kBool);
    case ExpectKHR: return signature(inst, kInts | kBools, {kSame, kSame});
    default: return;
  }
  require_full_support(inst);
}

}  // namespace spur::val
