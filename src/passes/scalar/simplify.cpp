#include "passes/scalar/simplify.hpp"

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/scalar/memory_tracker.hpp"
#include "passes/scalar/recent_edits.hpp"
#include "passes/scalar/value_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool only_negates_branch(Inst negation) {
  const Inst test = Unary(negation).input();
  return !test.is_constant() && !test.is(Op::LogicalNot) &&
         negation.only_user().is(Op::BranchConditional);
}

// The operands that an instruction had before it was folded.
class FormerOperands {
 public:
  explicit FormerOperands(Inst inst) {
    if (inst.operand_count() > kMost) return;
    for (const Slot& slot : inst.slots()) {
      handles_[count_] = slot.value;
      count_ += slot.user != 0 ? 1 : 0;
    }
  }

  void erase_unused(Module& module) const {
    for (const Handle handle : std::span(handles_, count_)) erase_if_unused(module.at(handle));
  }

 private:
  static constexpr uint32_t kMost = 8;

  Handle handles_[kMost];
  uint32_t count_ = 0;
};

class Simplifier {
 public:
  Simplifier(Function function, const fold::Folder& folder, SimplifyPolicy policy)
      : module_(function.module()),
        folder_(folder),
        policy_(policy),
        editor_(function),
        cfg_(editor_.cfg()),
        values_(cfg_, policy.spans_blocks),
        memory_(cfg_),
        is_live_(cfg_.size(), false) {}

  SimplifyResult run() {
    is_live_[0] = true;
    for (const Block block : cfg_.dominator_order()) {
      if (can_run(block)) visit(block);
    }
    if (policy_.folds) revisit_loops();
    if (policy_.folds_branches && editor_.commit()) result_.changed = result_.unsettled = true;
    return result_;
  }

 private:
  // In an irreducible graph a block may be entered by an edge that the walk has not come to.
  bool can_run(Block block) {
    for (const Block source : cfg_.predecessors(block)) {
      if (!Cfg::is_back_edge(source, block)) break;
      if (!cfg_.dominates(block, source)) is_live_[Cfg::index(block)] = true;
    }
    return is_live_[Cfg::index(block)];
  }

  void visit(Block block) {
    memory_.enter(block);
    if (!policy_.spans_blocks) memory_.forget_everything();
    for (const Inst inst : block.insts()) visit(inst);
    memory_.leave(block);
    if (cfg_.has_back_edge(block)) loop_heads_.push_back(block);
    block.terminator().for_each_successor([&](Block next) { is_live_[Cfg::index(next)] = true; });
  }

  void visit(Inst inst) {
    switch (inst.op()) {
      case Op::Load:
        RecentEdits::forget(inst);
        visit_load(Load(inst));
        return;
      case Op::Store: visit_store(Store(inst)); return;
      case Op::Phi:
        RecentEdits::forget(inst);
        result_.chooses_structs |= inst.type().is_struct();
        visit_phi(Phi(inst));
        return;
      case Op::Select: result_.chooses_structs |= inst.type().is_struct(); break;
      case Op::BranchConditional:
      case Op::Switch: visit_branch(Terminator(inst)); return;
      case Op::Branch:
      case Op::Variable:
      case Op::UntypedVariableKHR: return;
      case Op::LogicalNot:
        // Swapping the arms costs nothing, and keeps the one test that `a || b` uses twice.
        if (policy_.folds && only_negates_branch(inst)) return;
        break;
      case Op::Undef:
        if (policy_.folds) replace(inst, module_.undef(inst.type()));
        return;
      default: break;
    }
    if (inst.has(Trait::DebugInfo) || (may_fold(inst) && fold(inst))) return;
    const Effects effects = effects_of(inst);
    if (effects.has(Effect::Writes)) {
      memory_.forget_everything();
    } else if (effects.has(Effect::Reads)) {
      memory_.note_read(inst);
    } else if (inst.type() && policy_.numbers_values) {
      number(inst);
    }
  }

  bool may_fold(Inst inst) const {
    if (policy_.resumes) return RecentEdits::reach(inst);
    RecentEdits::forget(inst);
    return policy_.folds;
  }

  // True if `inst` is gone.
  bool fold(Inst inst) {
    while (folds_left_ != 0) {
      const Inst previous = inst.previous();
      const FormerOperands operands(inst);
      const Inst folded = folder_.fold(inst);
      if (!folded) return false;
      --folds_left_;
      result_.changed = true;
      const Inst first_made = previous ? previous.next() : inst.block().first();
      if (folded != inst) inst.replace_uses_with(folded);
      visit_made(first_made, inst);
      if (folded != inst) inst.erase();
      // Rules ask whether a value has one use, so dead users must not linger.
      operands.erase_unused(module_);
      if (folded != inst) return true;
      RecentEdits::pass_on(inst);
    }
    return false;
  }

  void visit_made(Inst first, Inst end) {
    constexpr uint32_t kMaxDepth = 16;
    if (first == end || depth_ == kMaxDepth) return;
    Vec<Inst, 8> made;
    for (Inst inst = first; inst != end; inst = inst.next()) made.push_back(inst);
    ++depth_;
    for (const Inst inst : made) {
      if (!inst.is_erased()) visit(inst);
    }
    --depth_;
  }

  bool number(Inst inst, uint32_t memory_version = 0) {
    const Inst known = values_.find_or_add(inst, memory_version);
    if (known) replace(inst, known);
    return static_cast<bool>(known);
  }

  void replace(Inst inst, Inst value) {
    inst.replace_with(value);
    result_.changed = true;
  }

  bool is_tracked(Inst pointer) const {
    switch (policy_.memory) {
      case TrackedMemory::None: return false;
      case TrackedMemory::ReadOnly: return sharing_of(root_of(pointer)) == Sharing::ReadOnly;
      case TrackedMemory::Local:
        return root_of(pointer).is(Op::Variable) && !root_of(pointer).is_global();
      case TrackedMemory::All: break;
    }
    return true;
  }

  // An input is in registers already, so one load of a vector can serve all its lanes.
  bool widen_input_load(Load load) {
    const auto chain = load.pointer().as<AccessChain>();
    const auto input = chain ? chain.base().as<Variable>() : Variable();
    if (!input || input.storage() != StorageClass::Input || !input.value_type().is_vector() ||
        chain.index_count() != 1 || load.operand_count() != 1 || load.has(Trait::OtherDecoration))
      return false;
    const uint32_t lane = index_value(chain.index(0)).value_or(UINT32_MAX);
    if (lane >= input.value_type().lanes() || input.value_type().has(Trait::StorageOnly) ||
        !is_read_only_load(load))
      return false;
    const Load whole = Builder::before(load).load(input);
    if (input.has(Trait::RelaxedPrecision)) module_.decorate(whole, Decoration::RelaxedPrecision);
    load.rewrite(Op::CompositeExtract, {whole, literal(lane)});
    erase_if_unused(chain);
    result_.changed = true;
    visit_load(whole);
    number(load);
    return true;
  }

  void visit_load(Load load) {
    if (policy_.folds && policy_.memory == TrackedMemory::All && widen_input_load(load)) return;
    if (!is_tracked(load.pointer())) {
      memory_.note_read(load);
      return;
    }
    const MemoryTracker::Read read = memory_.look_up(load);
    if (read.stored_value && may_forward(read.stored_value, load)) {
      replace(load, read.stored_value);
    } else if (!read.is_tracked && !is_plain_access(load)) {
      memory_.forget_everything();
    } else if (!read.is_tracked || !number(load, read.version)) {
      memory_.note_read(load);
    }
  }

  void visit_store(Store store) {
    if (!is_tracked(store.pointer())) {
      if (!root_of(store.pointer()).is(Op::Variable)) memory_.forget_everything();
      return;
    }
    // Whatever the memory holds is as good as an undefined value.
    const bool is_pointless = policy_.folds && store.value().is_undef() && is_plain_access(store);
    if (const Store dead = is_pointless ? store : memory_.note_store(store)) {
      dead.erase();
      result_.changed = true;
    }
  }

  void visit_phi(Phi phi) {
    if (const Inst value = policy_.folds || policy_.folds_branches ? only_value(phi) : Inst()) {
      replace(phi, value);
    } else if (policy_.numbers_values) {
      number(phi);
    }
  }

  // Inputs from blocks that cannot run do not count, since commit() removes those blocks.
  Inst only_value(Phi phi) const {
    Inst only;
    bool has_undef = false;
    for (uint32_t input = 0; input < phi.input_count(); ++input) {
      const Inst value = phi.value(input);
      if (value == phi || value == only || is_dead_edge(phi.predecessor(input), phi.block()))
        continue;
      if (value.is_undef()) {
        has_undef = true;
      } else if (only) {
        return {};
      } else {
        only = value;
      }
    }
    if (!only) return module_.undef(phi.type());
    const bool is_available =
        only.block() != phi.block() && (!has_undef || cfg_.reaches(only, phi.block()));
    return is_available && may_replace(phi, only) ? only : Inst();
  }

  bool is_dead_edge(Block from, Block to) const {
    if (!cfg_.is_reachable(from)) return true;
    return (walk_is_over_ || !Cfg::is_back_edge(from, to)) && !is_live_[Cfg::index(from)];
  }

  void visit_branch(Terminator branch) {
    const Inst selector = branch.selector();
    if (policy_.folds && branch.is_conditional() && selector.is(Op::LogicalNot)) {
      branch.negate(Unary(selector).input());
      erase_if_unused(selector);
      result_.changed = true;
    }
    if (!policy_.folds_branches) return;
    // An unset variable gives some value, but a branch on OpUndef is undefined behaviour.
    if (branch.selector().is_undef()) {
      branch.set_selector(module_.zero(branch.selector().type()));
      result_.changed = true;
    }
    if (const auto constant = branch.selector().as<Constant>()) {
      editor_.keep_only_edge(branch.block(), branch.successor_for(constant.bits()));
    } else if (branch.is_conditional() && branch.if_true() == branch.if_false()) {
      editor_.keep_only_edge(branch.block(), branch.if_true());
    }
  }

  // A loop's phis were met before the values that come round its back edge.
  void revisit_loops() {
    walk_is_over_ = true;
    Vec<Phi> worklist;
    for (const Block head : loop_heads_) {
      for (const Phi phi : head.phis()) worklist.push_back(phi);
    }
    while (!worklist.empty()) {
      const Phi phi = worklist.pop();
      const Inst value = phi.is_erased() ? Inst() : only_value(phi);
      if (!value) continue;
      for (const Use use : phi.uses()) {
        const auto user = use.user().as<Phi>();
        if (user && cfg_.is_reachable(user.block()) && is_live_[Cfg::index(user.block())])
          worklist.push_back(user);
      }
      replace(phi, value);
      result_.unsettled = true;
    }
  }

  Module& module_;
  const fold::Folder& folder_;
  SimplifyPolicy policy_;
  CfgEditor editor_;
  const Cfg& cfg_;
  ValueTable values_;
  MemoryTracker memory_;
  Vec<bool, 32> is_live_;
  Vec<Block> loop_heads_;
  // Folding always ends on a valid module, but an unchecked one may define a value by itself.
  uint64_t folds_left_ = uint64_t{8} * module_.record_count();
  uint32_t depth_ = 0;
  bool walk_is_over_ = false;
  SimplifyResult result_;
};

}  // namespace

SimplifyResult simplify(Function function, const fold::Folder& folder, SimplifyPolicy policy) {
  return Simplifier(function, folder, policy).run();
}

}  // namespace spur::passes
