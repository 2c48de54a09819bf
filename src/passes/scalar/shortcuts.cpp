#include "passes/scalar/shortcuts.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxUsers = 16;
constexpr uint32_t kMaxIndexes = 8;

template <typename Test>
bool has_few_users_that(Inst value, Test&& test) {
  uint32_t count = 0;
  for (const Use use : value.uses()) {
    if (++count > kMaxUsers || !test(use)) return false;
  }
  return count != 0;
}

bool bypass_cast(Inst cast) {
  const Inst source = Unary(cast).input();
  const auto is_word = [](Inst value) {
    return value.type().lane_type().is_int() && value.type().lane_type().width() == 32;
  };
  if (!is_word(cast) || !is_word(source) || cast.is_decorated() ||
      source.has(Trait::RelaxedPrecision) ||
      !has_few_users_that(cast, [](Use use) { return takes_either_signedness(use.user()); }))
    return false;
  for (const Use use : cast.uses()) use.set(source);
  cast.erase();
  return true;
}

// Each user then repeats its indexes, which may take more words than it and its type did.
bool bypass_chain(AccessChain inner, bool saves_size) {
  constexpr uint32_t kOtherWords = 5;
  uint32_t added_words = 0;
  const auto can_take_over = [&](Use use) {
    const auto outer = use.user().as<AccessChain>();
    added_words += inner.index_count();
    return outer && outer.op() == inner.op() &&
           outer.index_count() + inner.index_count() <= kMaxIndexes;
  };
  if (inner.is_decorated() || !has_few_users_that(inner, can_take_over) ||
      (saves_size && added_words > inner.operand_count() + kOtherWords))
    return false;
  for (const Use use : inner.uses()) {
    OperandList operands = inner.raw_operands();
    operands.append(AccessChain(use.user()).indexes());
    use.user().set_operands(operands);
  }
  inner.erase();
  return true;
}

bool narrow_load(Extract extract) {
  const auto load = extract.composite().as<Load>();
  const auto chain = load ? load.pointer().as<AccessChain>() : AccessChain();
  if (!chain || !load.has_one_use() || !chain.has_one_use() || load.operand_count() != 1 ||
      !is_plain_access(load) || !chain.type().has(Trait::LogicalPointer) ||
      extract.has(Trait::NonUniform) || load.type().has(Trait::Opaque) ||
      chain.index_count() + extract.index_count() > kMaxIndexes)
    return false;
  Module& module = extract.module();
  for (uint32_t level = 0; level < extract.index_count(); ++level)
    chain.append_operand(module.uint_constant(extract.index(level)));
  chain.set_type(module.pointer_type(chain.type().storage(), extract.type()));
  const Load narrow = Builder::before(load).load(chain);
  module.copy_decorations(load, narrow);
  extract.replace_with(narrow);
  load.erase();
  return true;
}

// An `inout` parameter is written back even if nothing changed it. For an output, that it is
// written at all may matter.
bool drop_write_back(Store store) {
  constexpr uint32_t kMaxDistance = 32;
  const auto load = store.value().as<Load>();
  if (!load || load.pointer() != store.pointer() || load.block() != store.block() ||
      !is_plain_access(load) || !is_plain_access(store) || is_coherent(store.pointer()) ||
      store.pointer().type().storage() == StorageClass::Output)
    return false;
  uint32_t steps = 0;
  for (Inst inst = store.previous(); inst != load; inst = inst.previous()) {
    if (!inst || may_overwrite(inst, store.pointer())) return false;
    if (!inst.has(Trait::DebugInfo) && ++steps > kMaxDistance) return false;
  }
  store.erase();
  erase_if_unused(load);
  return true;
}

}  // namespace

bool take_shortcuts(Function function, bool saves_size) {
  bool changed = false;
  for_each_inst(function, [&](Inst inst) {
    switch (inst.op()) {
      case Op::Bitcast: changed |= bypass_cast(inst); break;
      case Op::AccessChain:
      case Op::InBoundsAccessChain: changed |= bypass_chain(AccessChain(inst), saves_size); break;
      case Op::CompositeExtract: changed |= !saves_size && narrow_load(Extract(inst)); break;
      case Op::Store: changed |= drop_write_back(Store(inst)); break;
      default: break;
    }
  });
  return changed;
}

}  // namespace spur::passes
