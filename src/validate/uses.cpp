// Who may use which ids, and which may be used before they are defined. The definition of a
// forward reference has not been indexed yet, so only its opcode may be asked for.
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

bool is_extended(const Inst& inst) { return inst.is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR); }

bool only_describes(const Inst& inst) {
  return is_extended(inst) && (is_non_semantic(inst.ext_set) || is_debug_info(inst.ext_set));
}

// The older debug sets let a function's and a composite's description look ahead.
bool debug_info_looks_ahead(Operand use, Op def_op) {
  const Inst& user = *use.user;
  if (!one_of(user.ext_set, ExtSet::LegacyDebug, ExtSet::OpenClDebug)) return false;
  const auto op = static_cast<OpenClDebugOp>(user.word(4));
  const uint32_t first_member = user.ext_set == ExtSet::OpenClDebug ? 14 : 13;
  return (op == OpenClDebugOp::DebugFunction && (def_op == Op::Function || use.position == 14)) ||
         (op == OpenClDebugOp::DebugTypeComposite && use.position >= first_member);
}

bool may_look_ahead(Operand use) {
  const Op def_op = use->op;
  const OpcodeFacts& facts = facts_of(use.user->op);
  if (def_op == Op::Function && facts.admits(Role::Function))
    return !use.user->is(Op::FunctionCall) || use.position == 3;
  switch (use.user->op) {
    case Op::BranchConditional:
    case Op::Switch: return use.position > 1;
    case Op::TypeForwardPointer: return one_of(def_op, Op::TypePointer, Op::TypeUntypedPointerKHR);
    case Op::ExtInst: return debug_info_looks_ahead(use, def_op);
    default: return false;
  }
}

bool takes_sampled_image(const Inst& user) {
  return class_of(user.op) == OpClass::Image || only_describes(user) ||
         user.is(Op::CopyObject, Op::ConvertSampledImageToUNV);
}

void check_sampled_image_use(const Module& module, Operand use) {
  const Inst& user = *use.user;
  require(user.block == use->block || only_describes(user), use,
          "is an OpSampledImage, so it must be used in its own block");
  const bool is_legalized_later =
      module.options.before_hlsl_legalization || module.has(Capability::BindlessTextureNV);
  require(takes_sampled_image(user) || (is_legalized_later && !user.is(Op::Phi, Op::Select)), use,
          "is an OpSampledImage, which only image instructions can take");
}

}  // namespace

void check_forward_reference(Operand use) {
  require(may_look_ahead(use), use,
          use.user->is(Op::TypeForwardPointer) ? "must be a pointer type"
                                               : "is used before its definition");
}

void check_special_use(const Module& module, Operand use) {
  const Inst& user = *use.user;
  const uint32_t roles = facts_of(user.op).restricting_roles(*use);
  if (has_any(roles, Role::SampledImage)) check_sampled_image_use(module, use);
  if (only_describes(user)) return;

  if (has_any(roles, Role::TypeName)) {
    const bool takes_types = user.is(Op::SpecConstantOp) &&
                             facts_of(static_cast<Op>(user.word(3))).admits(Role::TypeName);
    require(takes_types, use, "is a type, where a value is needed");
  }
  require(!has_any(roles, Role::Typeless), use, "is {:a}, where a value is needed", use->op);
  require(!has_any(roles, Role::Function), use, "is a function, where a value is needed");
  require(!has_any(roles, Role::NonSemantic), use,
          "is non-semantic, so only non-semantic instructions can use it");
  require(!has_any(roles, Role::Narrow), use,
          "has an 8- or 16-bit type, which this module's capabilities only allow to be copied, "
          "stored and converted to another width");
  require(!has_any(roles, Role::LogicalPointer) || is_ray_query(user.op) ||
              is_about_hit_object(user.op),
          use, "is a logical pointer, which this instruction cannot take");
}

}  // namespace spur::val
