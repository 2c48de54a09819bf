// When a mesh shader may write its outputs, and what may depend on the view. These are rules about
// what happens at run time, so only what is sure to break them is reported.
#include "validate/phases.hpp"

namespace spur::val {
namespace {

bool is_mesh_code(const Module& module, const Inst& inst) {
  return overlap(module.stages_of(inst), kMeshExt);
}

void check_early_write(const Module& module, const Inst& inst) {
  require_extra(module,
                !inst.is(Op::Store) || inst.operand(0).type().storage() != StorageClass::Output,
                inst, "[MeshEXT-07106] writes an output before OpSetMeshOutputsEXT");
}

bool holds_primitive_indices(const Inst& variable) {
  return one_of(variable.decorations.value(Decoration::BuiltIn),
                raw(BuiltIn::PrimitivePointIndicesEXT), raw(BuiltIn::PrimitiveLineIndicesEXT),
                raw(BuiltIn::PrimitiveTriangleIndicesEXT));
}

// Follows ViewIndex forward through values, and through variables that are written once.
class ViewDependence {
 public:
  explicit ViewDependence(const Module& module)
      : module_(module), facts_(module.insts.size() + 1) {}

  void run() {
    for (const Inst& inst : module_.insts) count_writes(inst);
    for (const Inst& inst : module_.insts) {
      facts_[inst.index].dependence = dependence_of(inst);
      if (inst.is(Op::Store) && inst.link(1).is_variable() &&
          facts_[inst.link(1).index].writes == 1)
        facts_[inst.link(1).index].dependence = facts_[inst.link(2).index].dependence;
      if (is_mesh_code(module_, inst)) module_.check_extra([&] { check(inst); });
    }
  }

 private:
  // For a pointer, it is that of what a load would give.
  enum class Dependence : uint8_t { Unknown, SomeParts, Whole };

  struct Facts {
    Dependence dependence;
    uint32_t writes;  // For a variable: the instructions that may write to it.
  };

  bool depends(const Inst& value) const {
    return facts_[value.index].dependence == Dependence::Whole;
  }

  void count_writes(const Inst& inst) {
    if (inst.block == 0 || inst.is(Op::Load) || inst.is(Role::Derived) ||
        is_debug_info(inst.ext_set))
      return;
    for (const Inst* operand : inst.links_from(inst.first_operand)) {
      if (operand->type().is(kPointer)) ++facts_[module_.root_of(*operand).index].writes;
    }
  }

  Dependence dependence_of(const Inst& inst) const {
    if (inst.decorations.value(Decoration::BuiltIn) == raw(BuiltIn::ViewIndex))
      return Dependence::Whole;
    if (inst.block == 0 || inst.is(Op::FunctionCall, Op::VectorShuffle)) return Dependence::Unknown;
    if (inst.is(Op::Load, Op::CopyObject)) return facts_[inst.link(3).index].dependence;
    for (const Inst* operand : inst.links_from(inst.first_operand)) {
      if (!depends(*operand)) continue;
      return inst.is(Op::CompositeConstruct, Op::CompositeInsert, Op::VectorInsertDynamic)
                 ? Dependence::SomeParts
                 : Dependence::Whole;
    }
    return Dependence::Unknown;
  }

  void check(const Inst& inst) const {
    if (inst.is(Op::SetMeshOutputsEXT)) {
      for (const Operand count : inst.operands<2>())
        require(!depends(*count), count, "[MeshEXT-07108] cannot depend on ViewIndex");
    }
    if (inst.is(Op::Store) && holds_primitive_indices(module_.root_of(inst.link(1)))) {
      require(facts_[inst.link(2).index].dependence == Dependence::Unknown, inst.operand(1),
              "[MeshEXT-07110] is a primitive's indices, so it cannot depend on ViewIndex");
    }
    if (!inst.is(Op::AccessChain, Op::InBoundsAccessChain)) return;
    for (Operand index = inst.operand(1); index; index = index.next()) {
      if (!depends(*index)) continue;
      const StorageClass storage = inst.type().storage();
      require(
          !holds_primitive_indices(module_.root_of(inst)), index,
          "[MeshEXT-07109] goes into the primitives' indices, so it cannot depend on ViewIndex");
      require(!one_of(storage, StorageClass::Workgroup, StorageClass::Private), index,
              "[MeshEXT-07111] goes into {} memory, so it cannot depend on ViewIndex", storage);
    }
  }

  const Module& module_;
  Vec<Facts, 0> facts_;  // By instruction index.
};

}  // namespace

void check_mesh_writes(const Module& module) {
  if (!module.has(Capability::MeshShadingEXT)) return;
  const bool never_sets = !module.contains(Op::SetMeshOutputsEXT);
  for (const Function& function : module.functions) {
    if (!overlap(never_sets ? function.stages : function.own_stages, kMeshExt)) continue;
    for (const Inst* inst = function.inst + 1; !inst->is(Op::FunctionEnd); ++inst) {
      const bool may_have_set = inst->is(Op::SetMeshOutputsEXT, Op::FunctionCall) ||
                                inst->block > function.blocks.begin + 1;
      if (may_have_set && !never_sets) break;
      check_early_write(module, *inst);
    }
  }
}

void check_view_dependence(const Module& module) {
  if (module.has(Capability::MeshShadingEXT) && module.has(Capability::MultiView))
    ViewDependence(module).run();
}

}  // namespace spur::val
