#include "inspect/lint/quads.hpp"

#include "ir/images.hpp"
#include "ir/more_ops.hpp"

namespace spur::inspect {

using namespace ir;

namespace {

bool is_of_class(Inst inst, OpClass op_class) {
  const grammar::Entry* entry = grammar::find(inst.op());
  return entry && entry->op_class == op_class;
}

// A quad lies within one primitive, one subgroup and one workgroup.
bool is_same_in_quad(BuiltIn built_in) {
  using enum BuiltIn;
  return one_of(built_in, FrontFacing, PrimitiveId, Layer, ViewportIndex, ViewIndex, DeviceIndex,
                SampleId, SamplePosition, ShadingRateKHR, FragSizeEXT, FragInvocationCountEXT,
                DrawIndex, NumWorkgroups, WorkgroupId, WorkgroupSize, SubgroupSize, SubgroupId,
                NumSubgroups);
}

bool is_flat(Decoration decoration) {
  return one_of(decoration, Decoration::Flat, Decoration::PerPrimitiveEXT,
                Decoration::PerVertexKHR);
}

// Reductions and scans are told apart by their first literal.
bool has_group_operation(Inst inst, GroupOperation operation) {
  return is_of_class(inst, OpClass::NonUniform) && GroupInst(inst).has_operation(operation);
}

bool reads_attachment(Inst inst) {
  if (!inst.is(Op::ImageRead))
    return inst.is(Op::ColorAttachmentReadEXT, Op::DepthAttachmentReadEXT,
                   Op::StencilAttachmentReadEXT);
  const Type image = ImageAccess(inst).image().type();
  return image.is(Op::TypeImage) && ImageType(image).dim() == Dim::SubpassData;
}

}  // namespace

bool takes_derivative(Inst inst) {
  return is_of_class(inst, OpClass::Derivative) || inst.is(Op::ImageQueryLod) ||
         (is_of_class(inst, OpClass::Image) && grammar::name(inst.op()).ends_with("ImplicitLod"));
}

bool is_varying_input(Inst variable) {
  if (!variable.is(Op::Variable) || Variable(variable).storage() != StorageClass::Input)
    return false;
  // Vulkan wants Flat on every integer input, even on SubgroupLocalInvocationId.
  if (const Inst built_in = variable.decoration(Decoration::BuiltIn))
    return !is_same_in_quad(static_cast<BuiltIn>(Annotation(built_in).value()));
  for (const Annotation annotation : variable.annotations()) {
    if (annotation.is(Op::Decorate) && is_flat(*annotation.kind())) return false;
  }
  return true;
}

FlatMembers::FlatMembers(Module& module) {
  for (const Inst inst : module.section(Section::Decorations)) {
    if (inst.is(Op::MemberDecorate) && is_flat(*Annotation(inst).kind()))
      members_.emplace(module.target_of(inst).handle(), Annotation(inst).member());
  }
}

bool FlatMembers::are_selected_by(Inst user) const {
  const auto chain = user.as<AccessChain>();
  if (!chain || chain.index_count() == 0) return false;
  const Type block = chain.base().type().pointee();
  const std::optional<uint32_t> member = index_value(chain.index(0));
  return member && members_.contains({block.handle(), *member});
}

bool varies_by_itself(Inst inst) {
  return (is_of_class(inst, OpClass::Atomic) && !inst.is(Op::AtomicLoad, Op::AtomicStore)) ||
         inst.is(Op::IsHelperInvocationEXT, Op::GroupNonUniformElect,
                 Op::GroupNonUniformInverseBallot) ||
         has_group_operation(inst, GroupOperation::InclusiveScan) ||
         has_group_operation(inst, GroupOperation::ExclusiveScan) || reads_attachment(inst);
}

bool unifies(Inst inst) {
  using enum Op;
  return inst.is(GroupNonUniformAll, GroupNonUniformAny, GroupNonUniformAllEqual,
                 GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst, GroupNonUniformBallot,
                 GroupNonUniformQuadBroadcast, GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR,
                 SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupReadInvocationKHR,
                 SubgroupAllKHR, SubgroupAnyKHR, SubgroupAllEqualKHR) ||
         has_group_operation(inst, GroupOperation::Reduce);
}

}  // namespace spur::inspect
