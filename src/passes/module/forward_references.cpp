#include "passes/module/forward_references.hpp"

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"

namespace spur::passes {

using namespace ir;

namespace {

// True if that changed it.
bool mark(Inst inst, bool looks_ahead) {
  const bool is_marked = inst.has(Trait::ForwardRefs) || inst.is(Op::ExtInstWithForwardRefsKHR);
  if (looks_ahead == is_marked) return false;
  if (looks_ahead) require(inst.module(), Extension::SPV_KHR_relaxed_extended_instruction);
  if (inst.has(Trait::DebugInfo)) {
    inst.edit().traits ^= raw(Trait::ForwardRefs);
  } else {
    inst.rewrite(is_marked ? Op::ExtInst : Op::ExtInstWithForwardRefsKHR, inst.raw_operands());
  }
  return true;
}

}  // namespace

bool fix_forward_references(Module& module) {
  bool has_non_semantic_set = false;
  for (const Inst import : module.section(Section::Imports))
    has_non_semantic_set |= is_non_semantic(static_cast<ExtSet>(import.record().extra));
  if (!has_non_semantic_set) return false;
  InstSet is_defined(module);
  bool changed = false;
  const auto fix = [&](Inst inst) {
    if (is_non_semantic(extended_set_of(inst))) {
      bool looks_ahead = false;
      inst.for_each_id([&](Inst operand) {
        looks_ahead |=
            !is_before_globals(section_of(operand.op())) && !is_defined.contains(operand);
      });
      changed |= mark(inst, looks_ahead);
    }
    is_defined.insert(inst);
  };
  for (const Inst global : module.globals()) fix(global);
  for (const Inst inst : module.section(Section::Functions)) {
    fix(inst);
    const auto function = inst.as<Function>();
    if (!function) continue;
    for (const Inst parameter : function.parameters()) is_defined.insert(parameter);
    for_each_inst(function, fix);
  }
  return changed;
}

}  // namespace spur::passes
