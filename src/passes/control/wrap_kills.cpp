#include "passes/control/wrap_kills.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class KillWrapper {
 public:
  explicit KillWrapper(Module& module) : module_(module), is_affected_(module) {}

  bool run() {
    const CallGraph calls(module_);
    const std::span<const Function> functions = calls.bottom_up();
    bool changed = false;
    for (size_t i = functions.size(); i-- > 0;) {
      mark_callees(functions[i]);
      if (is_affected_.contains(functions[i])) changed |= wrap_in(functions[i]);
    }
    return changed;
  }

 private:
  void mark_callees(Function caller) {
    for_each_inst(caller, [&](Inst inst) {
      const auto call = inst.as<Call>();
      if (call &&
          (is_affected_.contains(caller) || Cfg::of(caller).is_in_continue_construct(call.block())))
        is_affected_.insert(call.callee());
    });
  }

  bool wrap_in(Function function) {
    // It is a wrapper already.
    if (function.entry().first().is(Op::Kill, Op::TerminateInvocation)) return false;
    bool changed = false;
    for (const Block block : function.blocks()) {
      const Terminator end = block.terminator();
      if (!end.is(Op::Kill, Op::TerminateInvocation)) continue;
      const Function callee = wrapper(end.op());
      Builder::before(end).make(Op::FunctionCall, module_.void_type(), {callee});
      // OpUnreachable would be a dead end in the continue construct, too.
      if (function.return_type().is_void()) {
        end.rewrite(Op::Return, {});
      } else {
        end.rewrite(Op::ReturnValue, {module_.undef(function.return_type())});
      }
      changed = true;
    }
    return changed;
  }

  Function wrapper(Op op) {
    Function& known = op == Op::Kill ? kill_ : terminate_;
    if (known) return known;
    known = module_.add_function(Type(module_.intern(Op::TypeFunction, {}, {module_.void_type()})));
    Builder::at_end(known.add_block_after({})).make(op, {}, {});
    return known;
  }

  Module& module_;
  InstSet is_affected_;
  Function kill_;
  Function terminate_;
};

}  // namespace

bool wrap_kills(Module& module) {
  return module.may_contain(Op::Kill, Op::TerminateInvocation) &&
         module.may_contain(Op::FunctionCall) && KillWrapper(module).run();
}

}  // namespace spur::passes
