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
      : function_(function),
        folder_(folder),
        value_(function.module()),
        progress_(function.module()),
        taken_(function.module()) {}

  bool run() {
    reach(function_.entry());
    while (!blocks_.empty() || !changed_.empty()) {
      if (changed_.empty()) {
        scan(blocks_.pop());
        continue;
      }
      for (const Use use : changed_.pop().uses()) {
        const Inst user = use.user();
        if (const auto phi = user.as<Phi>()) {
          meet(phi, Phi::input_of(use));
        } else if (!user.is_global() && progress_[user.block()] == Progress::Scanned) {
          visit(user);
        }
      }
    }
    return substitute();
  }

 private:
  enum class Progress : uint8_t { Unreached, Waiting, Scanned };

  // No user has seen these values yet, so none needs to be told.
  void scan(Block block) {
    for (const Inst inst : block.insts()) {
      if (!inst.type() || inst.is(Op::Phi)) continue;
      if (const Inst value = evaluate(inst)) set(inst, value.is_constant() ? value : inst);
    }
    progress_.set(block, Progress::Scanned);
    visit_terminator(block.terminator());
  }

  void set(Inst inst, Inst value) {
    value_.set(inst, value);
    if (value != inst) once_constant_.push_back(inst);
  }

  Inst known(Inst value) const {
    return value.is_global() || value.is(Op::FunctionParameter) ? value : value_[value];
  }

  void lower(Inst inst, Inst value) {
    const Inst old = value_[inst];
    if (!value || old == value || old == inst) return;
    set(inst, old || !value.is_constant() ? inst : value);
    changed_.push_back(inst);
  }

  void reach(Block block) {
    if (progress_[block] != Progress::Unreached) return;
    progress_.set(block, Progress::Waiting);
    blocks_.push_back(block);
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
    if (inst.has(Trait::DebugInfo)) return inst;
    if (const auto select = inst.as<Select>(); select && select.condition().type().is_bool()) {
      const Inst condition = known(select.condition());
      if (condition.is_constant())
        return known(Constant(condition).bits() != 0 ? select.if_true() : select.if_false());
    }
    Vec<Inst> arguments;
    for (const Slot& slot : inst.slots()) {
      if (slot.user == 0) continue;
      const Inst argument = known(inst.at(slot.value));
      if (argument && !argument.is_constant()) return inst;
      arguments.push_back(argument);
    }
    if (!effects_of(inst).is_pure()) return inst;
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
    for (const Inst inst : once_constant_) {
      if (!value_[inst].is_constant()) continue;
      inst.replace_with(value_[inst]);
      changed = true;
    }
    return changed;
  }

  Function function_;
  const fold::Folder& folder_;
  SideTable<Inst> value_;
  SideTable<Progress> progress_;
  SideTable<Inst> taken_;
  Vec<Block> blocks_;
  Vec<Inst, 64> changed_;
  Vec<Inst, 32> once_constant_;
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
