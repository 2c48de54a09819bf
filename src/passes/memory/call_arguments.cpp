#include "passes/memory/call_arguments.hpp"

#include "analysis/call_graph.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool fix_arguments_of(Call call) {
  bool changed = false;
  for (uint32_t i = 0; i < call.argument_count(); ++i) {
    const auto chain = call.argument(i).as<AccessChain>();
    // A copy in another storage class would not be the parameter's type.
    if (!chain || !chain.type().pointee() || chain.type().storage() != StorageClass::Function)
      continue;
    const Variable copy = add_variable(call.block().function(), chain.type().pointee());
    copy.set_type(chain.type());
    const Builder before = Builder::before(call);
    before.store(copy, before.load(chain));
    const Builder after = Builder::after(call);
    after.store(chain, after.load(copy));
    call.set_argument(i, copy);
    changed = true;
  }
  return changed;
}

}  // namespace

bool fix_call_arguments(Module& module) {
  // Addresses may be passed as they are, and a copy of one would not be the same object.
  if (!module.features.is_structured()) return false;
  return for_each_live_function(module, [](Function function) {
    bool changed = false;
    for_each_inst(function, [&](Inst inst) {
      changed |= inst.is(Op::FunctionCall) && fix_arguments_of(Call(inst));
    });
    return changed;
  });
}

}  // namespace spur::passes
