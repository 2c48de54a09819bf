#include "edit/forbidden_constants.hpp"

#include "analysis/call_graph.hpp"
#include "ir/builder.hpp"
#include "ir/chain.hpp"
#include "ir/more_ops.hpp"

namespace spur::ir {
namespace {

bool is_negative(Inst value) {
  return value.is(Op::Constant) && value.type().is_signed() &&
         Constant(value).bits() >> (value.type().width() - 1) % 64 != 0;
}

bool has_negative_constant(Module& module) {
  for (const Inst global : module.globals()) {
    if (is_negative(global)) return true;
  }
  return false;
}

bool has_variable_pointers(const Module& module) {
  return module.features.has(Capability::VariablePointersStorageBuffer);
}

// The same bits under an unsigned type.
void respell_negative_indexes(Inst chain, uint32_t first_index) {
  for (uint32_t i = first_index; i < chain.operand_count(); ++i) {
    if (!chain.is_id(i) || !is_negative(chain.operand(i))) continue;
    const Constant index(chain.operand(i));
    Module& module = chain.module();
    chain.set_operand(i,
                      module.constant(module.int_type(index.type().width(), false), index.bits()));
  }
}

void hide(Inst user, uint32_t index) {
  const Inst value = user.operand(index);
  user.set_operand(index, Builder::before(user).make(Op::CopyObject, value.type(), {value}));
}

void hide_undefined_pointers(Inst access, uint32_t count) {
  for (uint32_t index = 0; index < count; ++index) {
    if (access.operand(index).is_undef()) hide(access, index);
  }
}

template <typename IsForbidden>
void hide_if(Inst user, uint32_t index, IsForbidden&& is_forbidden) {
  const Inst value = user.operand(index);
  if (!value.is(Op::Constant, Op::ConstantNull)) return;
  if (is_forbidden(value.is(Op::Constant) ? Constant(value).bits() : 0)) hide(user, index);
}

class Respeller {
 public:
  explicit Respeller(Module& module) : module_(module) {
    for (const auto declaration : module.section<ModeDeclaration>(Section::ExecutionModes)) {
      const auto lower = [&](uint32_t& limit) {
        limit = std::min(limit, declaration.word(ModeDeclaration::kFirstArgument));
      };
      if (declaration.mode() == ExecutionMode::OutputVertices) lower(most_vertices_);
      if (declaration.mode() == ExecutionMode::OutputPrimitivesEXT) lower(most_primitives_);
    }
  }

  void respell(Inst inst) const {
    if (has_variable_pointers(module_)) {
      if (inst.is(Op::Load, Op::Store)) hide_undefined_pointers(inst, 1);
      if (inst.is(Op::CopyMemory, Op::CopyMemorySized)) hide_undefined_pointers(inst, 2);
    }
    if (const auto chain = inst.as<Chain>()) {
      if (chain.type().has(Trait::LogicalPointer))
        respell_negative_indexes(chain, chain.first_index());
      if (chain.has_element() && chain.type_at(0) &&
          chain.type_at(0).has(Trait::Block, Trait::BufferBlock))
        hide_if(chain, chain.first_index() - 1, [](uint64_t element) { return element != 0; });
    } else if (inst.is(Op::RawAccessChainNV)) {
      respell_negative_indexes(inst, 2);
    } else if (inst.is(Op::CopyMemorySized)) {
      const uint64_t unit = module_.features.has(Capability::Shader) ? 4 : 1;
      hide_if(inst, 2, [&](uint64_t size) {
        return size == 0 || size % unit != 0 || is_negative(AnyMemoryCopy(inst).size());
      });
    } else if (inst.is(Op::SetMeshOutputsEXT)) {
      hide_if(inst, 0, [&](uint64_t count) { return count > most_vertices_; });
      hide_if(inst, 1, [&](uint64_t count) { return count > most_primitives_; });
    } else if (inst.is(Op::TraceRayKHR, Op::RayQueryInitializeKHR)) {
      hide_if(inst, inst.is(Op::TraceRayKHR) ? 1 : 2, [&](uint64_t flags) {
        return (flags & raw(RayFlagsMask::ForceOpacityMicromap2StateEXT)) != 0 &&
               !module_.features.has(Capability::RayTracingOpacityMicromapEXT);
      });
    }
  }

 private:
  Module& module_;
  uint32_t most_vertices_ = UINT32_MAX;
  uint32_t most_primitives_ = UINT32_MAX;
};

}  // namespace

void respell_forbidden_constants(Module& module) {
  if (!has_negative_constant(module) && !has_variable_pointers(module) &&
      !module.may_contain(Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
                          Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR,
                          Op::CopyMemorySized, Op::SetMeshOutputsEXT, Op::TraceRayKHR,
                          Op::RayQueryInitializeKHR))
    return;
  const Respeller respeller(module);
  for (const Function function : module.functions())
    for_each_inst(function, [&](Inst inst) { respeller.respell(inst); });
}

}  // namespace spur::ir
