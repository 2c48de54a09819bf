#include "passes/memory/value_parameters.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_read_only_local(Inst parameter) {
  const Type value_type = parameter.type().pointee();
  if (!value_type || parameter.type().storage() != StorageClass::Function ||
      value_type.has(Trait::Opaque, Trait::LogicalPointer, Trait::StorageOnly) ||
      value_type.is_pointer() ||
      parameter.has(Trait::OtherDecoration, Trait::Aliased, Trait::NonUniform))
    return false;
  return all_accesses(
      parameter, [](Use use) { return use.user().is(Op::Load) && is_plain_access(use.user()); });
}

// A variable that is passed twice could change through the other parameter.
bool passes_separate_variable(Call call, uint32_t index) {
  const Inst argument = call.argument(index);
  for (uint32_t other = 0; other < call.argument_count(); ++other) {
    if (other != index && root_of(call.argument(other)) == argument) return false;
  }
  return argument.is(Op::Variable) && !is_volatile(argument);
}

void pass_by_value(Function function, Inst parameter, uint32_t index, std::span<const Call> calls) {
  for (const Call call : calls)
    call.set_argument(index, Builder::before(call).load(call.argument(index)));
  const Variable copy = add_variable(function, parameter.type().pointee());
  copy_value_decorations(parameter, copy);
  parameter.replace_uses_with(copy);
  parameter.set_type(copy.value_type());
  Builder::after(copy).store(copy, parameter);
}

bool rewrite_signature(Function function) {
  Vec<Call> calls;
  for (const Use use : function.uses()) {
    if (!use.user().is(Op::FunctionCall) || use.index() != 0) return false;
    calls.push_back(Call(use.user()));
  }
  if (is_exported(function)) return false;
  OperandList signature = {function.return_type()};
  bool changed = false;
  for (const Inst parameter : function.parameters()) {
    const uint32_t index = signature.size() - 1;
    if (is_read_only_local(parameter) && std::ranges::all_of(calls, [&](Call call) {
          return passes_separate_variable(call, index);
        })) {
      pass_by_value(function, parameter, index, calls);
      changed = true;
    }
    signature.push_back(parameter.type());
  }
  if (changed) function.set_operand(1, function.module().intern(Op::TypeFunction, {}, signature));
  return changed;
}

}  // namespace

bool pass_parameters_by_value(Module& module) {
  // In a kernel, a local variable's address may have escaped.
  return module.features.is_structured() && module.may_contain(Op::FunctionParameter) &&
         for_each_live_function(module, rewrite_signature);
}

}  // namespace spur::passes
