// SPIR-V has no break out of several constructs. So the body goes inside a default-only switch, a
// return leaves one loop or switch at a time, and after each a flag decides whether to go on.
#include "edit/returns.hpp"

#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/ssa_builder.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

class ReturnMerger {
 public:
  explicit ReturnMerger(Function function)
      : function_(function), module_(function.module()), guard_of_(module_) {}

  void run() {
    const bool structured = module_.features.is_structured();
    const Block entry = function_.entry();
    const Block body = structured ? split_block_before(first_movable(entry)) : Block();
    const Cfg& cfg = Cfg::of(function_);
    exit_ = function_.add_block_after(function_.last_block());
    for (const Block block : cfg.dominator_order()) {
      if (block.terminator().is_return()) redirect_return(block, cfg);
    }
    // Connecting one guard may add another, further out.
    for (uint32_t i = 0; i < guards_.size(); ++i) connect_guard(guards_[i], cfg);
    if (structured) open_breakable_region(entry, body, exit_);
    Builder::at_end(exit_, last_location_).make(Op::Return, {}, {});

    SsaBuilder ssa(Cfg::of(function_));
    supply_flags(ssa);
    supply_result(ssa);
    if (!guards_.empty()) repair_dominance(function_);
    sort_blocks(function_);
  }

 private:
  struct Return {
    Block block;
    Inst value;
  };
  // Stands in for the merge block of a construct that holds a return.
  struct Guard {
    Block block;
    Block header;
    Block resume;
  };

  // Variables and DebugFunctionDefinition must stay in the entry block.
  static Inst first_movable(Block entry) {
    Inst first = entry.first_ordinary();
    for (const Inst inst : Children<Inst>(&entry.graph(), first.handle())) {
      if (!inst.is(Op::Variable, Op::UntypedVariableKHR, Op::DebugFunctionDefinition)) continue;
      if (inst == first) {
        first = first.next();
      } else {
        inst.move_before(first);
      }
    }
    return first;
  }

  // A loop can be left from inside a switch, so it goes first.
  Block way_out(Block from, const Cfg& cfg) {
    const Block header = cfg.loop(from) ? cfg.loop(from) : cfg.breakable(from);
    if (!header) return exit_;
    if (!guard_of_[header]) {
      const Block resume = header.merge_block();
      guard_of_.set(header, insert_block_before(resume, cfg));
      guards_.push_back({guard_of_[header], header, resume});
    }
    return guard_of_[header];
  }

  void redirect_return(Block block, const Cfg& cfg) {
    const Terminator end = block.terminator();
    returns_.push_back({block, end.returned_value()});
    last_location_ = end.location();
    const Block target = way_out(block, cfg);
    end.rewrite(Op::Branch, {target});
    add_undefined_inputs(target, block);
  }

  void connect_guard(Guard guard, const Cfg& cfg) {
    const Block target = way_out(guard.header, cfg);
    guard.block.terminator().rewrite(Op::BranchConditional,
                                     {module_.bool_constant(true), target, guard.resume});
    add_undefined_inputs(target, guard.block);
  }

  void supply_flags(SsaBuilder& ssa) {
    if (guards_.empty()) return;
    ssa.begin(module_.bool_type());
    ssa.define(function_.entry(), module_.bool_constant(false));
    for (const Guard& guard : guards_) ssa.define(guard.resume, module_.bool_constant(false));
    for (const Guard& guard : guards_) ssa.define(guard.header, module_.bool_constant(false));
    for (const Return& early : returns_) ssa.define(early.block, module_.bool_constant(true));
    for (const Guard& guard : guards_)
      guard.block.terminator().set_selector(ssa.value_on_entry(guard.block));
  }

  void supply_result(SsaBuilder& ssa) {
    if (!returns_[0].value) return;
    ssa.begin(function_.return_type());
    // Without this, a loop would carry a result round that only its exits set.
    for (const Guard& guard : guards_) {
      for (const Block block : {guard.resume, guard.header})
        ssa.define(block, module_.undef(function_.return_type()));
    }
    for (const Return& early : returns_) {
      if (early.value) ssa.define(early.block, early.value);
    }
    exit_.terminator().rewrite(Op::ReturnValue, {ssa.value_on_entry(exit_)});
    for (const Phi phi : ssa.phis()) copy_value_decorations(function_, phi);
  }

  Function function_;
  Module& module_;
  Block exit_;
  uint32_t last_location_ = 0;
  Vec<Return> returns_;
  Vec<Guard> guards_;
  SideTable<Block> guard_of_;
};

}  // namespace

bool has_early_return(Function function) {
  if (!function.entry().next()) return false;
  const Cfg& cfg = Cfg::of(function);
  uint32_t count = 0;
  for (const Block block : cfg.dominator_order()) {
    if (block.terminator().is_return() && (++count > 1 || cfg.construct(block))) return true;
  }
  return false;
}

bool merge_returns(Function function) {
  if (!function.entry().next()) return false;
  const bool swept = remove_unreachable_blocks(function);
  if (!has_early_return(function)) return swept;
  ReturnMerger(function).run();
  return true;
}

}  // namespace spur::ir
