// Finders that remove entry points, functions, and the parts of their signatures.
#include "edit/interface.hpp"
#include "ir/builder.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

// Reflection data may describe a function as an entry point.
bool is_reflected(Function function) {
  for (const Use use : function.uses()) {
    if (use.user().as<ExtInst>()) return true;
  }
  return false;
}

bool is_call_of(Use use) { return use.user().is(Op::FunctionCall) && use.index() == 0; }

bool is_only_called(Function function) {
  for (const Use use : function.uses()) {
    if (!is_call_of(use)) return false;
  }
  return true;
}

bool can_remove_calls(Function function, const Fillers& fillers) {
  for (const Use use : function.uses()) {
    if (!is_call_of(use) || !fillers.can_remove(use.user())) return false;
  }
  return true;
}

bool points_to_local(Inst parameter) {
  const Type type = parameter.type();
  return type.is(Op::TypePointer) && type.storage() == StorageClass::Function;
}

OperandList without(Inst inst, uint32_t dropped) {
  OperandList operands;
  for (uint32_t i = 0; i < inst.operand_count(); ++i) {
    if (i != dropped) operands.push_back(inst.raw_operand(i));
  }
  return operands;
}

void remove_parameter(Function function, Inst parameter, const Fillers& fillers) {
  // The callee comes before a call's arguments, and the return type before a signature's.
  uint32_t operand = 1;
  for (Inst before = parameter.previous(); before; before = before.previous()) ++operand;
  for (const Use use : function.uses()) use.user().set_operands(without(use.user(), operand));

  if (fillers.can_remove(parameter)) {
    fillers.remove(parameter);
  } else {
    const Variable local = add_variable(function, parameter.type().pointee());
    local.set_type(parameter.type());
    initialize_with_zero(local, fillers);
    parameter.replace_with(local);
  }
}

void update_signature(Function function) {
  OperandList types = {function.return_type()};
  for (const Inst parameter : function.parameters()) types.push_back(parameter.type());
  function.set_signature(Type(function.module().intern(Op::TypeFunction, {}, types)));
}

void remove_result(Function function, const Fillers& fillers) {
  const Type void_type = function.module().void_type();
  for (const Use use : function.uses()) {
    fillers.replace_uses(use.user());
    use.user().set_type(void_type);
  }
  for (const Block block : function.blocks()) {
    if (block.last().is(Op::ReturnValue)) block.last().rewrite(Op::Return, {});
  }
  function.set_type(void_type);
  update_signature(function);
}

// With a target, its callers must stay as they are.
bool can_change_signature(const Search& search, Function function) {
  return search.has_target() ? !function.is_used() : is_only_called(function);
}

}  // namespace

void find_entry_points(Search& search) {
  if (search.has_target()) return;
  Module& module = search.bench.module();
  const bool needs_one = !module.features.has(Capability::Linkage);
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (is_reflected(entry_point.function())) continue;
    search.offer([=] { return !needs_one || entry_point.previous() || entry_point.next(); },
                 [=] { remove_entry_point(entry_point); });
  }
}

void find_functions(Search& search) {
  if (search.has_target()) return;
  const Fillers& fillers = search.bench.fillers();
  for (const Function function : search.bench.module().functions()) {
    if (!is_only_called(function)) continue;
    search.offer([function, &fillers] { return can_remove_calls(function, fillers); },
                 [function, &fillers] {
                   for (const Use use : function.uses()) fillers.remove(use.user());
                   function.erase();
                 });
  }
}

void find_parameters(Search& search) {
  Workbench& bench = search.bench;
  for (const Function function : search.functions()) {
    if (!can_change_signature(search, function)) continue;
    for (const Inst parameter : function.parameters()) {
      const auto is_removable = [parameter, &bench] {
        return bench.fillers().can_remove(parameter) || points_to_local(parameter);
      };
      search.offer(is_removable, [function, parameter, &bench] {
        remove_parameter(function, parameter, bench.fillers());
        bench.defer(function, [function] { update_signature(function); });
      });
    }
  }
}

void find_return_values(Search& search) {
  const Fillers& fillers = search.bench.fillers();
  for (const Function function : search.functions()) {
    if (function.return_type().is_void() || !can_change_signature(search, function)) continue;
    search.offer([function, &fillers] { return can_remove_calls(function, fillers); },
                 [function, &fillers] { remove_result(function, fillers); });
  }
}

// What the test needs often ends up in a function that an empty entry point no longer calls.
// Whether the stage allows that function's instructions is left to the validator.
void find_entry_point_heirs(Search& search) {
  if (search.has_target()) return;
  const EntryPoint first = *search.bench.module().section<EntryPoint>(Section::EntryPoints);
  if (!first) return;
  const Function old = first.function();
  for (const Function heir : search.functions()) {
    if (!heir.is_used() && Function(heir).signature() == Function(old).signature())
      search.offer([=] { return !old.is_erased(); }, [=] { old.replace_with(heir); });
  }
}

}  // namespace spur::reduction
