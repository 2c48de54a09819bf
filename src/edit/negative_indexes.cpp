#include "edit/negative_indexes.hpp"

#include "analysis/call_graph.hpp"
#include "ir/chain.hpp"

namespace spur::ir {
namespace {

bool is_negative(Inst value) {
  return value.is(Op::Constant) && value.type().is_signed() &&
         Constant(value).bits() >> (value.type().width() - 1) % 64 != 0;
}

bool has_negative_constant(Module& module) {
  for (const Inst global : module.globals()) {
    if (is_negative(global)) return true;
  }
  return false;
}

// The element of a pointer access chain may be negative, and is not among the indexes.
void respell(Chain chain) {
  for (uint32_t i = chain.first_index(); i < chain.operand_count(); ++i) {
    if (!is_negative(chain.operand(i))) continue;
    const Constant index(chain.operand(i));
    Module& module = chain.module();
    chain.set_operand(i,
                      module.constant(module.int_type(index.type().width(), false), index.bits()));
  }
}

}  // namespace

void respell_negative_indexes(Module& module) {
  if (!has_negative_constant(module)) return;
  for (const Function function : module.functions()) {
    for_each_inst(function, [](Inst inst) {
      const auto chain = inst.as<Chain>();
      if (chain && chain.type().has(Trait::LogicalPointer)) respell(chain);
    });
  }
}

}  // namespace spur::ir
