#include "analysis/uniformity.hpp"

#include "analysis/dataflow.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"

namespace spur::ir {
namespace {

// Whether it can differ between invocations even if its operands do not.
bool starts_divergence(Inst inst) {
  if (const auto load = inst.as<Load>())
    return !is_read_only_load(load) || load.pointer().type().storage() == StorageClass::Input;
  bool uses_undefined = inst.is_undef();
  inst.for_each_id([&](Inst operand) { uses_undefined |= operand.is_undef(); });
  return uses_undefined || !effects_of(inst).is_pure() || inst.type().has(Trait::Opaque) ||
         inst.is(Op::ConvertPtrToU);
}

}  // namespace

bool seems_divergent(Inst value) {
  constexpr uint32_t kMostSteps = 32;
  constexpr uint32_t kMostOperands = 8;
  Vec<Inst, kMostSteps> pending = {value};
  for (uint32_t step = 0; step < kMostSteps && !pending.empty(); ++step) {
    const Inst source = pending.pop();
    if (source.is(Op::Variable) && Variable(source).storage() == StorageClass::Input) return true;
    if (source.is_global() || source.operand_count() > kMostOperands) continue;
    source.for_each_id([&](Inst operand) {
      if (!operand.is_constant() && !operand.is(Op::Label)) pending.push_back(operand);
    });
  }
  return false;
}

Uniformity::Uniformity(const Cfg& cfg) : divergent_(cfg.function().module()) {
  const ControlDependence control(cfg);
  Worklist<Inst> pending(cfg.function().module());
  const auto diverge = [&](Inst inst) {
    if (divergent_.insert(inst)) pending.push(inst);
  };
  for (const Inst parameter : cfg.function().parameters()) diverge(parameter);
  for (const Block block : cfg.dominator_order()) {
    for (const Inst inst : block.insts()) {
      if (inst.type() && !inst.has(Trait::DebugInfo) && starts_divergence(inst)) diverge(inst);
    }
  }
  InstSet divergent_runs(cfg.function().module());
  Vec<Block> pending_runs;
  const auto diverge_run = [&](Block first) {
    if (divergent_runs.insert(first)) pending_runs.push_back(first);
  };
  pending.solve([&](Inst inst) {
    for_each_influenced(inst, cfg, control, diverge, diverge_run);
    while (!pending_runs.empty()) control.for_each_in_run(pending_runs.pop(), diverge, diverge_run);
  });
}

}  // namespace spur::ir
