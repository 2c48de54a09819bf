#include "edit/negative_indexes.hpp"

#include "analysis/call_graph.hpp"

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

// Nothing unless it is an access chain. The element of a pointer access chain may be negative.
std::optional<uint32_t> first_index(Op op) {
  switch (op) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return 1;
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain:
    case Op::UntypedAccessChainKHR:
    case Op::UntypedInBoundsAccessChainKHR: return 2;
    case Op::UntypedPtrAccessChainKHR:
    case Op::UntypedInBoundsPtrAccessChainKHR: return 3;
    default: return std::nullopt;
  }
}

void respell(Inst chain, uint32_t first) {
  for (uint32_t i = first; i < chain.operand_count(); ++i) {
    if (!chain.is_id(i) || !is_negative(chain.operand(i))) continue;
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
      const std::optional<uint32_t> first = first_index(inst.op());
      if (first && inst.type().has(Trait::LogicalPointer)) respell(inst, *first);
    });
  }
}

}  // namespace spur::ir
