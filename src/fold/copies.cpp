// Instructions that only pass a value or a pointer on.
#include "fold/rewrites.hpp"
#include "ir/chain.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// Merging a longer chain link by link would take quadratic time.
constexpr uint32_t kMaxMergedIndexes = 16;

bool is_used_outside(Inst value, Block block) {
  for (const Use use : value.uses()) {
    if (use.user().block() != block || use.user().is(Op::Phi, Op::Select)) return true;
  }
  return false;
}

bool has_same_element_types(Type left, Type right) {
  const uint32_t count = left.is_struct() ? left.element_count() : 1;
  for (uint32_t i = 0; i < count; ++i) {
    if (left.element(i) != right.element(i)) return false;
  }
  return true;
}

}  // namespace

Inst fold_copy(Inst copy) {
  const Inst source = Copy(copy).source();
  // A decoration may give a pointer an alignment, or a promise about aliasing.
  if (source.type() != copy.type() ||
      copy.has(Trait::OtherDecoration, Trait::Aliased, Trait::Volatile, Trait::Coherent))
    return {};
  return source.is(Op::SampledImage) && is_used_outside(copy, source.block()) ? Inst() : source;
}

Inst fold_logical_copy(Inst copy) {
  const Inst source = Copy(copy).source();
  if (source.is(Op::CopyLogical)) {
    const Inst original = Copy(source).source();
    return original.type() == copy.type() ? original : rewritten(copy, Op::CopyLogical, {original});
  }
  if (source.is(Op::CompositeConstruct) && source.has_one_use() &&
      has_same_element_types(copy.type(), source.type()))
    return rewritten(copy, Op::CompositeConstruct, source.raw_operands());
  return {};
}

Inst fold_access_chain(AccessChain chain) {
  if (chain.index_count() == 0) return fold_copy(chain);
  const auto inner = chain.base().as<AccessChain>();
  if (!inner || !inner.has_one_use() ||
      inner.has(Trait::OtherDecoration, Trait::Aliased, Trait::Volatile, Trait::Coherent) ||
      inner.index_count() + chain.index_count() > kMaxMergedIndexes)
    return {};
  OperandList operands = inner.raw_operands();
  operands.append(chain.indexes());
  if (inner.has(Trait::NonUniform) && !chain.has(Trait::NonUniform))
    chain.module().decorate(chain, Decoration::NonUniform);
  return rewritten(chain, inner.op() == chain.op() ? chain.op() : Op::AccessChain, operands);
}

Inst fold_pointer_step(Inst chain) {
  const bool stays =
      Chain(chain).index_count() == 0 && splat_bits(Chain(chain).element()) == uint64_t{0};
  return stays ? fold_copy(chain) : Inst();
}

}  // namespace spur::fold
