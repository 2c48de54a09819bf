#include "passes/memory/value_parameters.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool points_to_plain_local(Inst parameter) {
  const Type value_type = parameter.type().pointee();
  return value_type && parameter.type().storage() == StorageClass::Function &&
         !value_type.has(Trait::Opaque, Trait::LogicalPointer, Trait::StorageOnly) &&
         !value_type.is_pointer() &&
         !parameter.has(Trait::OtherDecoration, Trait::Aliased, Trait::NonUniform);
}

bool only_reads(Use use) { return use.user().is(Op::Load) && is_plain_access(use.user()); }

bool only_reads_or_writes(Use use) {
  return only_reads(use) || (is_store_target(use) && is_plain_access(use.user())) ||
         (use.user().is(Op::FunctionCall) && !use.user().type().has(Trait::LogicalPointer));
}

// If the argument is a variable that only serves to carry a value into this call, the store of that
// value.
Store store_to_carrier(Call call, uint32_t index) {
  const Inst argument = call.argument(index);
  if (!argument.is(Op::Variable) || argument.is_global()) return {};
  Store store;
  uint32_t uses = 0;
  for (const Use use : argument.uses()) {
    if (++uses > 2) return {};
    if (is_store_target(use) && is_plain_access(use.user())) store = Store(use.user());
  }
  // Between the two stand the other arguments.
  uint32_t reach = store ? 16 + 8 * call.argument_count() : 0;
  for (Inst earlier = call.previous(); earlier && reach != 0; earlier = earlier.previous()) {
    if (earlier == store) return store;
    reach -= earlier.has(Trait::DebugInfo) ? 0 : 1;
  }
  return {};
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
  for (const Call call : calls) {
    const Store store = store_to_carrier(call, index);
    call.set_argument(index,
                      store ? store.value() : Builder::before(call).load(call.argument(index)));
  }
  const Variable copy = add_variable(function, parameter.type().pointee());
  copy_value_decorations(parameter, copy);
  parameter.replace_uses_with(copy);
  parameter.set_type(copy.value_type());
  Builder::after(copy).store(copy, parameter);
}

bool can_pass_by_value(Inst parameter, uint32_t index, std::span<const Call> calls) {
  if (!points_to_plain_local(parameter)) return false;
  const auto is_separate = [&](Call call) { return passes_separate_variable(call, index); };
  const auto is_carried = [&](Call call) {
    return static_cast<bool>(store_to_carrier(call, index));
  };
  return (all_accesses(parameter, only_reads_or_writes) &&
          std::ranges::all_of(calls, is_carried)) ||
         (all_accesses(parameter, only_reads) && std::ranges::all_of(calls, is_separate));
}

}  // namespace

bool pass_own_parameters_by_value(Function function) {
  // In a kernel, a local variable's address may have escaped.
  if (!function.module().features.is_structured()) return false;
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
    if (can_pass_by_value(parameter, index, calls)) {
      pass_by_value(function, parameter, index, calls);
      changed = true;
    }
    signature.push_back(parameter.type());
  }
  if (changed)
    function.set_signature(Type(function.module().intern(Op::TypeFunction, {}, signature)));
  return changed;
}

bool pass_parameters_by_value(Module& module) {
  return module.may_contain(Op::FunctionParameter) &&
         for_each_live_function(module, pass_own_parameters_by_value);
}

}  // namespace spur::passes
