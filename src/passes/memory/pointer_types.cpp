#include "passes/memory/pointer_types.hpp"

#include "analysis/cfg.hpp"
#include "edit/layout_conversion.hpp"
#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// The pointer whose storage class `inst` must have, or null.
Inst source_of(Inst inst) {
  switch (inst.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain:
    case Op::CopyObject: return PointerUser(inst).pointer();
    case Op::Select: return Select(inst).if_true();
    case Op::Phi:
      for (uint32_t input = 0; input < Phi(inst).input_count(); ++input) {
        const Inst value = Phi(inst).value(input);
        if (!value.is_undef() && !Cfg::is_back_edge(Phi(inst).predecessor(input), inst.block()))
          return value;
      }
      return {};
    default: return {};
  }
}

bool fix_pointer(Inst inst) {
  const Inst source = source_of(inst);
  Type pointee = source ? source.type().pointee() : Type();
  if (!pointee) return false;
  const uint32_t first_index = inst.as<AccessChain>() ? 1 : 2;
  if (!inst.is(Op::CopyObject, Op::Select, Op::Phi)) {
    for (uint32_t i = first_index; pointee && i < inst.operand_count(); ++i)
      pointee = pointee.element(pointee.is_struct() ? index_value(inst.operand(i)).value_or(0) : 0);
  }
  const StorageClass storage = source.type().storage();
  if (!pointee || (inst.type().storage() == storage && inst.type().pointee() == pointee))
    return false;
  inst.set_type(inst.module().pointer_type(storage, pointee));
  return true;
}

bool fix_load(Load load) {
  const Type wanted = load.type();
  const Type actual = load.pointer().type().pointee();
  if (!actual || actual == wanted || !can_convert_layout(actual, wanted)) return false;
  const Builder builder = Builder::before(load);
  const Inst loaded = builder.make(Op::Load, actual, load.raw_operands());
  load.rewrite(Op::CopyObject, {convert_layout(loaded, wanted, builder)});
  return true;
}

bool fix_store(Store store) {
  const Type wanted = store.pointer().type().pointee();
  const Type actual = store.value().type();
  if (!wanted || actual == wanted || !can_convert_layout(actual, wanted)) return false;
  store.set_value(convert_layout(store.value(), wanted, Builder::before(store)));
  return true;
}

}  // namespace

Retyping fix_pointer_types(Module& module) {
  Retyping result;
  for (const Function function : module.functions()) {
    if (!function.entry()) continue;
    for (const Block block : Cfg::of(function).dominator_order()) {
      for (const Inst inst : block.insts()) {
        const bool is_pointer = inst.type().is(Op::TypePointer);
        result.unsettled |= is_pointer && !inst.is(Op::Variable, Op::AccessChain);
        switch (inst.op()) {
          case Op::Load: result.changed |= fix_load(Load(inst)); break;
          case Op::Store: result.changed |= fix_store(Store(inst)); break;
          case Op::Variable: break;
          default: result.changed |= is_pointer && fix_pointer(inst);
        }
      }
    }
  }
  return result;
}

}  // namespace spur::passes
