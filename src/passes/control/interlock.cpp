// The section runs from just before the first statement of the entry point's outermost level that
// touches it to just after the last. Those places are passed exactly once.
#include "passes/control/interlock.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "edit/blocks.hpp"
#include "edit/returns.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_interlock(Inst inst) {
  return inst.is(Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT);
}

Block outermost_construct(Block block, const Cfg& cfg) {
  Block outermost = block.is_loop_header() ? block : Block();
  for (Block header = cfg.construct(block); header; header = cfg.construct(header))
    outermost = header;
  return outermost;
}

class InterlockPlacer {
 public:
  explicit InterlockPlacer(Module& module) : module_(module), interlocks_(module) {}

  bool run() {
    const CallGraph calls(module_);
    Vec<Function> affected;
    for (const Function function : calls.bottom_up()) {
      for_each_inst(function, [&](Inst inst) {
        if (touches_section(inst) && interlocks_.insert(function)) affected.push_back(function);
      });
    }
    bool changed = false;
    for (const Function function : affected)
      changed |= is_entry_point(function) ? place(function) : strip(function);
    return changed;
  }

 private:
  bool touches_section(Inst inst) const {
    return is_interlock(inst) ||
           (inst.is(Op::FunctionCall) && interlocks_.contains(Call(inst).callee()));
  }

  static bool strip(Function function, Inst begin = {}, Inst end = {}) {
    for_each_inst(function, [&](Inst inst) {
      if (is_interlock(inst) && inst != begin && inst != end) inst.erase();
    });
    return true;
  }

  Vec<Inst> find_touches(Function function) const {
    Vec<Inst> touches;
    for (const Block block : Cfg::of(function).order()) {
      for (const Inst inst : block.insts()) {
        if (touches_section(inst)) touches.push_back(inst);
      }
    }
    return touches;
  }

  bool place(Function function) const {
    Vec<Inst> touches = find_touches(function);
    if (touches.empty() || is_single_section(touches)) return false;
    // An early return would skip the end.
    if (merge_returns(function)) touches = find_touches(function);
    if (touches.empty()) return true;
    const Cfg& cfg = Cfg::of(function);
    const Block first = outermost_construct(touches[0].block(), cfg);
    const Block last = outermost_construct(touches.back().block(), cfg);
    Inst end_place = touches.back().next();
    if (last) {
      const Block merge = last.merge_block();
      end_place =
          (merge.is_loop_header() ? insert_block_before(merge, cfg) : merge).first_ordinary();
    }
    const Inst end = Builder::before(end_place).make(Op::EndInvocationInterlockEXT, {}, {});
    Inst begin_place = touches[0];
    if (first)
      begin_place = (first.is_loop_header() ? insert_block_before(first, cfg) : first).terminator();
    const Inst begin = Builder::before(begin_place).make(Op::BeginInvocationInterlockEXT, {}, {});
    return strip(function, begin, end);
  }

  static bool is_single_section(const Vec<Inst>& touches) {
    if (touches.size() != 2 || !touches[0].is(Op::BeginInvocationInterlockEXT) ||
        !touches[1].is(Op::EndInvocationInterlockEXT))
      return false;
    const Cfg& cfg = Cfg::of(touches[0].block().function());
    return !outermost_construct(touches[0].block(), cfg) &&
           !outermost_construct(touches[1].block(), cfg);
  }

  Module& module_;
  InstSet interlocks_;
};

}  // namespace

bool place_interlocks(Module& module) {
  return module.may_contain(Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT) &&
         InterlockPlacer(module).run();
}

}  // namespace spur::passes
