// What each decoration may be applied to.
#include "semantics/decoration_targets.hpp"
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Decoration;

// Applies the rules for one decoration of one id.
class Decorated {
 public:
  Decorated(const Module& module, const Inst& target, const Annotation& annotation)
      : module_(module), target_(target), annotation_(annotation), kind_(annotation.kind) {}

  void check() const {
    if (const char* wanted = grammar::missed_target(kind_, target_.op))
      return must_be(false, wanted);
    if (grammar::is_for_memory_object(kind_))
      must_be(target_.type().is(kPointer), "a variable or a pointer parameter");
    switch (kind_) {
      case UTFEncodedKHR:
        return must_be(target_.is_array() && target_.element().is(kInt.bits(8)),
                       "an array of 8-bit integers");
      case ArrayStrideIdEXT: return check_stride_id();
      case Decoration::BuiltIn: return check_built_in();
      case Location:
      case Index:
      case Binding:
      case DescriptorSet:
      case InputAttachmentIndex:
      case NoPerspective:
      case Flat:
      case Centroid:
      case Sample:
      case PerVertexKHR: return check_vulkan_storage();
      case NonWritable:
      case NonReadable: return check_access();
      case Component:
        check_vulkan_storage();
        must_be(
            !target_.is_variable() || one_of(storage(), StorageClass::Input, StorageClass::Output),
            "an input or an output");
        return check_component(module_, annotation_, data_type(target_));
      case Decoration::Uniform:
      case UniformId: return check_uniform();
      case NoSignedWrap:
      case NoUnsignedWrap:
        return must_be(target_.is(Op::IAdd, Op::ISub, Op::IMul, Op::ShiftLeftLogical, Op::SNegate,
                                  Op::ExtInst),
                       "integer arithmetic that can wrap");
      case Decoration::FPRoundingMode: return check_rounding();
      case LinkageAttributes: return check_linkage();
      case CooperativeMatrixTransposeEXT:
        return must_be(target_.type().is(kCooperative) && !target_.is(Op::Bitcast) &&
                           class_of(target_.op) == OpClass::Conversion,
                       "a conversion of a cooperative matrix");
      case NoContraction: return require_no_fast_math_default();
      case FPFastMathMode:
        if (has_any(annotation_.value(), FPFastMathModeMask::Fast)) require_no_fast_math_default();
        return check_fast_math_flags(source(), annotation_.value());
      default: return;
    }
  }

  static void check_component(const Module& module, const Annotation& annotation,
                              const Type& declared) {
    if (!module.is_vulkan) return;
    const Inst& source = *annotation.source;
    const Type& type =
        declared.holds(Content::RuntimeArray) ? declared : module.innermost(declared);
    const uint32_t first = annotation.value();
    require(type.is(kNumbers), source,
            "[Component-10583] Component is for scalars and vectors, not for {}", type);
    require(first <= 3, source, "[Component-04920] Component cannot be more than 3");
    if (type.width <= 32)
      return require(first + type.lanes <= 4, source,
                     "[Component-04921] {} does not fit after component {}", type, first);
    require(type.lanes <= 2, source,
            "[Component-07703] Component is not for 64-bit vectors of more than two components");
    require(first % 2 == 0, source, "[Component-04923] a 64-bit value begins at component 0 or 2");
    require(first + 2 * type.lanes <= 4, source,
            "[Component-04922] {} does not fit after component {}", type, first);
  }

 private:
  const Inst& source() const { return *annotation_.source; }
  StorageClass storage() const { return target_.type().storage(); }
  bool is_from_group() const { return source().link(1).is(Op::DecorationGroup); }

  void must_be(bool holds, const char* what) const {
    if (holds) return;
    // From a group, a decoration that makes no promise about behaviour is ignored where it does not
    // apply.
    const bool is_ignored =
        is_from_group() &&
        !one_of(kind_, NoSignedWrap, NoUnsignedWrap, NonWritable, NonReadable, RelaxedPrecision,
                Decoration::Block, BufferBlock, Decoration::Uniform, Decoration::FPRoundingMode,
                Location, Component);
    require(is_ignored, source(), "{} is for {}, which {} is not", kind_, what, target_);
  }

  [[gnu::cold]] void reject_storage(const char* message) const {
    // Its own rule says more about a variable that has no pointer type.
    if (target_.is_variable() && !target_.type().is(kPointer)) return;
    module_.check_extra_if(is_from_group() || target_.is(Op::UntypedVariableKHR),
                           [&] { reject(source(), message, kind_, storage()); });
  }

  void check_vulkan_storage() const {
    if (!module_.is_vulkan) return;
    const auto allow = [this](bool holds, const char* message) {
      if (!holds) reject_storage(message);
    };
    switch (kind_) {
      case Component:
        allow(storage() != StorageClass::TileAttachmentQCOM,
              "[TileAttachmentQCOM-10696] [Location-06672] {} is not for tile attachments");
        [[fallthrough]];
      case Location:
        return allow(one_of(storage(), StorageClass::Input, StorageClass::Output,
                            StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR,
                            StorageClass::HitAttributeKHR, StorageClass::CallableDataKHR,
                            StorageClass::IncomingCallableDataKHR,
                            StorageClass::ShaderRecordBufferKHR, StorageClass::HitObjectAttributeNV,
                            StorageClass::HitObjectAttributeEXT, StorageClass::TileImageEXT),
                     "[Location-06672] {} is not for {} memory");
      case Index:
        return allow(storage() == StorageClass::Output, "{} is for outputs, not for {} memory");
      case Binding:
      case DescriptorSet:
        return allow(one_of(storage(), StorageClass::StorageBuffer, StorageClass::Uniform,
                            StorageClass::UniformConstant, StorageClass::TileAttachmentQCOM),
                     "[DescriptorSet-06491] {} is for resources, not for {} memory");
      case InputAttachmentIndex:
        return allow(storage() == StorageClass::UniformConstant,
                     "[InputAttachmentIndex-06678] {} is for UniformConstant memory, not {}");
      case PerVertexKHR:
        return allow(storage() == StorageClass::Input,
                     "[PerVertexKHR-06777] {} is only for input variables");
      default:
        return allow(one_of(storage(), StorageClass::Input, StorageClass::Output),
                     "[Flat-04670] {} is for inputs and outputs, not for {} memory");
    }
  }

  void check_built_in() const {
    const bool is_constant = module_.is_shader() &&
                             annotation_.value() == raw(spur::BuiltIn::WorkgroupSize) &&
                             !(target_.is_variable() && module_.has(Capability::TileShadingQCOM));
    must_be(is_constant ? target_.is(Role::Constant) : target_.is_variable(),
            is_constant ? "a constant" : "a variable");
    require(!module_.is_vulkan || !is_constant || target_.type().is(kIntVector.bits(32).of(3)),
            source(),
            "[WorkgroupSize-WorkgroupSize-04427] WorkgroupSize must be a vector of three 32-bit "
            "integers");
    must_be(!module_.is_vulkan || target_.block == 0, "a global variable");
    require(!module_.is_vulkan || !target_.has(Location, Component), source(),
            "[Location-04915] a built-in cannot have a Location or a Component");
  }

  void check_stride_id() const {
    must_be(target_.is_array() && target_.holds(Content::Descriptor), "an array of descriptors");
    const Operand stride = source().at(annotation_.first_word);
    expect(stride, kInt32);
    require(stride->integer() != 0, stride, "cannot be 0");
  }

  void check_access() const {
    const bool is_write = kind_ == NonWritable;
    if (target_.is(Op::BufferPointerEXT))
      return must_be(!is_write || storage() != StorageClass::Uniform,
                     "memory that could be written");
    const Type& object = target_.type().pointee().without_array();
    const bool is_local = is_write && module_.minor_version >= 4 && target_.is_variable() &&
                          one_of(storage(), StorageClass::Function, StorageClass::Private);
    const bool is_buffer =
        (storage() == StorageClass::Uniform && object.is_block()) ||
        (storage() == StorageClass::StorageBuffer && object.has(Decoration::Block));
    const bool is_storage_image =
        object.is(Op::TypeImage) && object.word(7) != 1 &&
        one_of(storage(), StorageClass::UniformConstant, StorageClass::TileAttachmentQCOM);
    must_be(is_local || is_buffer || is_storage_image || object.is(Op::TypeTensorARM) || !object ||
                target_.is(Op::RawAccessChainNV),
            "a storage image, a tensor or a buffer");
  }

  void check_uniform() const {
    must_be(target_.type() && !target_.type().is(kVoid), "a value");
    if (kind_ == UniformId) check_execution_scope(module_, source().at(annotation_.first_word));
  }

  bool is_division_or_root() const {
    return target_.is(Op::FDiv) ||
           (target_.ext_set == ExtSet::Glsl && target_.word(4) == raw(GlslOp::Sqrt)) ||
           (target_.ext_set == ExtSet::OpenCl && target_.word(4) == raw(OpenClOp::sqrt));
  }

  void check_rounding() const {
    if (module_.has(Capability::RoundedDivideSqrtINTEL) && is_division_or_root()) return;
    if (!module_.is_shader()) {
      return must_be((target_.op >= Op::ConvertFToU && target_.op <= Op::ConvertUToF) ||
                         target_.is(Op::FConvert, Op::SpecConstantOp),
                     "a conversion to or from a float");
    }
    must_be(target_.is(Op::FConvert), "an OpFConvert");
    require(!module_.is_vulkan || annotation_.value() <= raw(spur::FPRoundingMode::RTZ), source(),
            "[FPRoundingMode-04675] the rounding mode must be RTE or RTZ");
  }

  void check_linkage() const {
    const bool imports = source().word(source().word_count - 1) == raw(LinkageType::Import);
    const uint32_t initializer = target_.is(Op::Variable) ? 1 : 2;
    require(!imports || !target_.is_variable() || !target_.operand(initializer), source(),
            "an imported variable cannot have an initializer");
    if (!target_.is(Op::Function)) return;
    const Function& function = module_.functions[target_.slot];
    require(function.own_stages == kNoStage, source(), "an entry point cannot have linkage");
    require(imports != function.has_body(), source(),
            "a function is imported exactly when it has no body");
  }

  void require_no_fast_math_default() const {
    require(!overlap(module_.stages_of(target_), kHasFastMathDefault), source(),
            "under FPFastMathDefault, neither NoContraction nor Fast can be used");
  }

  const Module& module_;
  const Inst& target_;
  const Annotation& annotation_;
  Decoration kind_;
};

bool is_only_for_ids(Decoration kind) {
  return one_of(kind, SpecId, Decoration::Block, BufferBlock, ArrayStride, ArrayStrideIdEXT,
                GLSLShared, GLSLPacked, CPacked, Aliased, Constant, Decoration::Uniform, UniformId,
                SaturatedConversion, Index, Binding, DescriptorSet, FuncParamAttr,
                Decoration::FPRoundingMode, FPFastMathMode, LinkageAttributes, NoContraction,
                InputAttachmentIndex, Alignment, MaxByteOffset, AlignmentId, MaxByteOffsetId,
                NoSignedWrap, NoUnsignedWrap, NonUniform, RestrictPointer, AliasedPointer,
                CounterBuffer);
}

void check_member(const Module& module, const Type& structure, uint32_t member,
                  const Annotation& annotation) {
  const Inst& source = *annotation.source;
  require(!is_only_for_ids(annotation.kind), source, "{} is not for struct members",
          annotation.kind);
  if (annotation.kind == Component)
    Decorated::check_component(module, annotation, structure.member(member));
  if (annotation.kind == OffsetIdEXT) {
    require(structure.holds(Content::Descriptor), source,
            "OffsetIdEXT is for structs that hold descriptors");
    expect(source.at(annotation.first_word), kInt32);
  }
}

void check_anywhere(const Module& module, const Inst& inst, Decoration kind) {
  require(!module.is_vulkan || !one_of(kind, GLSLShared, GLSLPacked), inst,
          "[GLSLShared-04669] Vulkan has no {}", kind);
  require(module.memory_model != MemoryModel::Vulkan || !one_of(kind, Coherent, Volatile), inst,
          "with the Vulkan memory model, {} belongs on each access instead", kind);
}

[[gnu::always_inline]] inline void check_parameters(const Module& module, const Inst& inst, Op op,
                                                    Operand kind) {
  const Operand parameter = kind.next();
  // SPV_INTEL_function_variants gives its condition with a plain OpDecorate.
  const bool has_ids = *parameter && kind.as<Decoration>() != ConditionalINTEL;
  if (has_ids != one_of(op, Op::DecorateId, Op::MemberDecorateIdEXT)) {
    reject(inst, has_ids ? "{} takes ids, so it needs OpDecorateId" : "{} takes no ids",
           kind.as<Decoration>());
  }
  if (one_of(op, Op::DecorateString, Op::MemberDecorateString)) {
    const auto specs = grammar::family(OperandKind::Decoration).find(kind.literal())->operands();
    require_extra(module, !specs.empty() && specs[0].kind == OperandKind::LiteralString, inst,
                  "{} takes no string", kind.as<Decoration>());
  }
  if (!has_ids) return;
  const Operand target = inst.operand(0);
  require(!target->is(Op::DecorationGroup), target, "cannot be a decoration group");
  require(op == Op::DecorateId || kind.as<Decoration>() == OffsetIdEXT, inst,
          "is only for OffsetIdEXT");
  for (Operand id = parameter; id; id = id.next())
    require(id->index < target->index, id, "must be defined before the target");
}

// In a shader, a rounded conversion is only for storing 16-bit floats.
void check_rounded_use(Operand use) {
  const Inst& user = *use.user;
  if (user.is(Op::FConvert) || user.is(Role::NonSemantic)) return;
  const Type& pointer = user.link(1).type();
  require(
      user.is(Op::Store) && pointer.pointee().is(kFloats.bits(16)) &&
          one_of(pointer.storage(), StorageClass::StorageBuffer,
                 StorageClass::PhysicalStorageBuffer, StorageClass::Uniform,
                 StorageClass::PushConstant, StorageClass::Input, StorageClass::Output),
      use,
      "has an FPRoundingMode, so it can only be stored as 16-bit floats in a buffer or an output");
}

void check_rounded_uses(Module& module) {
  for (const Inst& inst : module.insts) {
    if (inst.block == 0) continue;
    for (Operand use = inst.operand(0); use; use = use.next()) {
      if (use->is(Op::FConvert) && use->has(Decoration::FPRoundingMode))
        module.attempt([&] { check_rounded_use(use); });
    }
  }
}

void check_group_targets(const Module& module, const Inst& inst) {
  const bool is_member = inst.is(Op::GroupMemberDecorate);
  for (Operand target = inst.operand(1); target;
       target = inst.at(target.position + 1 + is_member)) {
    for (const Annotation* annotation = inst.link(1).decorations.first; annotation;
         annotation = annotation->next) {
      if (is_member) {
        check_member(module, *target, target.next().literal(), *annotation);
      } else {
        Decorated(module, *target, *annotation).check();
      }
    }
  }
}

// `op` is the instruction's. Where it is a constant, the rules for the others fall away.
[[gnu::always_inline]] inline void check_direct(const Module& module, const Inst& inst, Op op) {
  if (inst.is(Role::Faulty)) return;
  const bool is_member =
      one_of(op, Op::MemberDecorate, Op::MemberDecorateString, Op::MemberDecorateIdEXT);
  const Inst& target = inst.link(1);
  const Operand kind = inst.at(is_member ? 3 : 2);
  const Annotation annotation = {kind.as<Decoration>(), kind.position + 1, &inst};
  check_anywhere(module, inst, annotation.kind);
  check_parameters(module, inst, op, kind);
  if (is_member) return check_member(module, target, inst.word(2), annotation);
  if (!target.is(Op::DecorationGroup)) Decorated(module, target, annotation).check();
}

}  // namespace

void check_decorate(const Module& module, const Inst& inst) {
  check_direct(module, inst, Op::Decorate);
}

void check_member_decorate(const Module& module, const Inst& inst) {
  check_direct(module, inst, Op::MemberDecorate);
}

void check_annotation(const Module& module, const Inst& inst) {
  if (inst.is(Op::DecorationGroup) || inst.is(Role::Faulty)) return;
  if (inst.is(Op::GroupDecorate, Op::GroupMemberDecorate)) return check_group_targets(module, inst);
  check_direct(module, inst, inst.op);
}

void check_decorations(Module& module) {
  for (const Function& function : module.functions) {
    if (function.has_body()) break;
    module.attempt([&] {
      require(function.inst->has(LinkageAttributes), *function.inst,
              "a function without a body must be imported with LinkageAttributes");
    });
  }
  if (!module.is_shader() || !module.contains(Op::FConvert)) return;
  for (const Annotation& annotation : module.annotations) {
    if (annotation.kind == Decoration::FPRoundingMode) return check_rounded_uses(module);
  }
}

}  // namespace spur::val
