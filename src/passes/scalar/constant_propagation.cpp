// After Wegman and Zadeck. A value is unknown so far (null), one constant, or varying (itself).
#include "passes/scalar/constant_propagation.hpp"

#include "analysis/cfg.hpp"
#include "analysis/inst_effects.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class Propagator {
 public:
  Propagator(Function function, const fold::Folder& folder)
      : cfg_(Cfg::of(function)),
        folder_(folder),
        value_(function.module()),
        can_run_(function.module()),
        taken_(function.module()) {}

  bool run() {
    reach(cfg_.function().entry());
    while (!blocks_.empty() || !changed_.empty()) {
      if (changed_.empty()) {
        for (const Inst inst : blocks_.pop().insts()) visit(inst);
        continue;
      }
      for (const Use use : changed_.pop().uses()) {
        const Inst user = use.user();
        if (user.is_global() || !can_run_.contains(user.block())) continue;
        if (const auto phi = user.as<Phi>()) {
          meet(phi, Phi::input_of(use));
        } else {
          visit(user);
        }
      }
    }
    return substitute();
  }

 private:
  Inst known(Inst value) const {
    return value.is_global() || value.is(Op::FunctionParameter) ? value : value_[value];
  }

  void lower(Inst inst, Inst value) {
    const Inst old = value_[inst];
    if (!value || old == value || old == inst) return;
    value_.set(inst, old || !value.is_constant() ? inst : value);
    changed_.push_back(inst);
  }

  void reach(Block block) {
    if (can_run_.insert(block)) blocks_.push_back(block);
  }

  // `taken_` holds the one successor that a block goes to, or its terminator if it may go to any.
  bool is_taken(Block from, Block to) const { return one_of(taken_[from], to, from.last()); }

  void meet(Phi phi, uint32_t input) {
    if (is_taken(phi.predecessor(input), phi.block())) lower(phi, known(phi.value(input)));
  }

  void visit(Inst inst) {
    if (const auto terminator = inst.as<Terminator>()) {
      visit_terminator(terminator);
    } else if (inst.type() && !inst.is(Op::Phi) && value_[inst] != inst) {
      lower(inst, evaluate(inst));
    }
  }

  Inst evaluate(Inst inst) const {
    if (!effects_of(inst).is_pure() || inst.has(Trait::DebugInfo)) return inst;
    if (const auto select = inst.as<Select>(); select && select.condition().type().is_bool()) {
      const Inst condition = known(select.condition());
      if (condition.is_constant())
        return known(Constant(condition).bits() != 0 ? select.if_true() : select.if_false());
    }
    Vec<Inst> arguments;
    inst.for_each_id([&](Inst operand) { arguments.push_back(known(operand)); });
    for (const Inst argument : arguments) {
      if (argument && !argument.is_constant()) return inst;
    }
    if (arguments.contains(Inst())) return {};
    const Inst constant = folder_.evaluate(inst, arguments);
    return constant ? constant : inst;
  }

  void visit_terminator(Terminator terminator) {
    const Block block = terminator.block();
    const Inst selector = terminator.selector() ? known(terminator.selector()) : terminator;
    if (!selector || taken_[block] == terminator) return;
    const Block only =
        selector.is_constant() ? terminator.successor_for(Constant(selector).bits()) : Block();
    taken_.set(block, only ? Inst(only) : terminator);
    terminator.for_each_successor([&](Block next) {
      if (is_taken(block, next)) reach(next);
    });
    for (const Use use : block.uses()) {
      if (const auto phi = use.user().as<Phi>()) meet(phi, Phi::input_of(use));
    }
  }

  bool substitute() const {
    bool changed = false;
    for (const Block block : cfg_.dominator_order()) {
      for (const Inst inst : block.insts()) {
        if (!value_[inst].is_constant()) continue;
        inst.replace_with(value_[inst]);
        changed = true;
      }
    }
    return changed;
  }

  const Cfg& cfg_;
  const fold::Folder& folder_;
  SideTable<Inst> value_;
  InstSet can_run_;
  SideTable<Inst> taken_;
  Vec<Block> blocks_;
  Vec<Inst, 64> changed_;
};

}  // namespace

bool propagate_constants(Function function, const fold::Folder& folder) {
  return Propagator(function, folder).run();
}

bool may_have_loop_constant(Function function) {
  const Cfg& cfg = Cfg::of(function);
  if (!cfg.has_cycles()) return false;
  for (const Block block : cfg.dominator_order()) {
    if (!cfg.has_back_edge(block)) continue;
    for (const Phi phi : block.phis()) {
      bool starts_constant = false;
      bool may_return = false;
      for (uint32_t input = 0; input < phi.input_count(); ++input) {
        const Inst value = phi.value(input);
        starts_constant |= value.is_constant();
        may_return |= value.is(Op::Phi, Op::Select);
      }
      if (starts_constant && may_return) return true;
    }
  }
  return false;
}

}  // namespace spur::passes
