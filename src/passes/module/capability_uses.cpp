#include "passes/module/capability_uses.hpp"

#include "analysis/call_graph.hpp"

namespace spur::passes {
namespace {

using namespace ir;

template <typename Test>
bool all_instructions(Module& module, Test&& test) {
  bool all = true;
  const auto visit = [&](Inst inst) { all = all && (inst.has(Trait::DebugInfo) || test(inst)); };
  for (const Inst global : module.globals()) visit(global);
  for (const Function function : module.functions()) {
    visit(function);
    for (const Inst parameter : function.parameters()) visit(parameter);
    for_each_inst(function, visit);
  }
  return all;
}

bool may_be_stored_in(Type pointer, uint32_t width) {
  using enum Capability;
  const Features& features = pointer.module().features;
  const bool is_byte = width == 8;
  switch (pointer.storage()) {
    case StorageClass::Uniform:
      if (!pointer.pointee().without_arrays().has(Trait::BufferBlock)) {
        return features.has(is_byte ? UniformAndStorageBuffer8BitAccess
                                    : UniformAndStorageBuffer16BitAccess);
      }
      return !is_byte && features.has(StorageBuffer16BitAccess);
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
      return features.has(is_byte ? StorageBuffer8BitAccess : StorageBuffer16BitAccess);
    case StorageClass::PushConstant:
      return features.has(is_byte ? StoragePushConstant8 : StoragePushConstant16);
    case StorageClass::Input:
    case StorageClass::Output: return !is_byte && features.has(StorageInputOutput16);
    default: return false;
  }
}

bool is_fixed_pointer(Inst value) {
  if (value.is(Op::FunctionParameter)) {
    return value.type().is_pointer() &&
           !one_of(value.type().storage(), StorageClass::StorageBuffer, StorageClass::Workgroup);
  }
  return value.is(Op::Variable, Op::UntypedVariableKHR, Op::AccessChain, Op::InBoundsAccessChain,
                  Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
                  Op::ImageTexelPointer, Op::CopyObject);
}

// Null if it takes none.
Inst ray_flags_of(Inst inst) {
  using enum Op;
  if (inst.is(TraceRayKHR, TraceNV, TraceMotionNV, TraceRayMotionNV, HitObjectRecordMissEXT,
              HitObjectRecordMissMotionEXT))
    return inst.operand(1);
  if (inst.is(RayQueryInitializeKHR, HitObjectTraceRayNV, HitObjectTraceRayMotionNV,
              HitObjectTraceRayEXT, HitObjectTraceRayMotionEXT, HitObjectTraceReorderExecuteEXT,
              HitObjectTraceMotionReorderExecuteEXT))
    return inst.operand(2);
  return {};
}

}  // namespace

bool is_only_stored(Type narrow) {
  Module& module = narrow.module();
  if (!module.features.is_structured() || module.may_contain(Op::TypeUntypedPointerKHR))
    return false;
  InstSet holders(module);  // The types that hold it, or point to one that does.
  holders.insert(narrow);
  bool is_in_memory = false;
  const auto is_allowed = [&](Inst inst) {
    bool takes_it = false;
    inst.for_each_id([&](Inst operand) {
      takes_it |= holders.contains(operand) || holders.contains(operand.type());
    });
    if (!takes_it && !holders.contains(inst.type())) return true;
    switch (inst.op()) {
      case Op::TypePointer:
        if (Type(inst).storage() == StorageClass::PhysicalStorageBuffer) {
          if (!may_be_stored_in(Type(inst), narrow.width())) return false;
          is_in_memory = true;
        }
        [[fallthrough]];
      case Op::TypeVector:
      case Op::TypeArray:
      case Op::TypeRuntimeArray:
      case Op::TypeStruct: holders.insert(inst); return true;
      case Op::Variable:
        is_in_memory = true;
        return !Variable(inst).initializer() && may_be_stored_in(inst.type(), narrow.width());
      case Op::TypeForwardPointer:
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::ArrayLength:
      case Op::Store: break;
      case Op::Load:
      case Op::CopyObject: return inst.type().lane_type().is_scalar() || inst.type().is_pointer();
      case Op::UConvert:
      case Op::SConvert:
      case Op::FConvert:
        return inst.type().lane_type().width() == 32 ||
               Unary(inst).input().type().lane_type().width() == 32;
      default: return false;
    }
    // A narrow index is arithmetic.
    for (uint32_t i = 1; inst.as<AccessChain>() && i < inst.operand_count(); ++i) {
      if (holders.contains(inst.operand(i).type())) return false;
    }
    return true;
  };
  return all_instructions(module, is_allowed) && is_in_memory;
}

bool uses_variable_pointers(Module& module) {
  return !all_instructions(module, [](Inst inst) {
    if (inst.is(Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff)) return false;
    if (const auto variable = inst.as<AnyVariable>())
      return !variable.value_type() || !variable.value_type().has(Trait::LogicalPointer);
    return !inst.type().has(Trait::LogicalPointer) || is_fixed_pointer(inst);
  });
}

bool may_skip_primitives(Module& module) {
  return !all_instructions(module, [](Inst inst) {
    const Inst flags = ray_flags_of(inst);
    return !flags || !has_any(index_value(flags).value_or(UINT32_MAX),
                              RayFlagsMask::SkipTrianglesKHR, RayFlagsMask::SkipAABBsKHR);
  });
}

}  // namespace spur::passes
