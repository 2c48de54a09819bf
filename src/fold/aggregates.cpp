// Constructs of matrices, arrays and structs, and inserts into them.
#include <algorithm>

#include "fold/rewrites.hpp"
#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// Whether `count` operands of the two instructions, from the given ones on, are the same.
bool have_same_words(Inst left, uint32_t left_first, Inst right, uint32_t right_first,
                     uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    if (left.word(left_first + i) != right.word(right_first + i)) return false;
  }
  return true;
}

// The extract that `element` is, if it takes element `index` of something.
Extract extract_of_index(Inst element, uint32_t index) {
  const auto extract = element.as<Extract>();
  const bool fits =
      extract && extract.index_count() != 0 && extract.index(extract.index_count() - 1) == index;
  return fits ? extract : Extract();
}

Type type_of_parent(Extract extract) {
  Type type = extract.composite().type();
  for (uint32_t level = 0; level + 1 < extract.index_count(); ++level)
    type = type.element(extract.index(level));
  return type;
}

bool are_siblings(Extract left, Extract right) {
  return right && left.index_count() == right.index_count() &&
         have_same_words(left, 0, right, 0, left.operand_count() - 1);
}

bool puts_back_what_was_there(Insert insert) {
  const auto extract = insert.object().as<Extract>();
  return extract && extract.composite() == insert.composite() &&
         extract.index_count() == insert.index_count() &&
         have_same_words(extract, 1, insert, 2, insert.index_count());
}

bool overwrites(Insert later, Insert earlier) {
  return later.index_count() <= earlier.index_count() &&
         have_same_words(later, 2, earlier, 2, later.index_count());
}

Inst merge_into_construct(Insert insert, Inst construct) {
  OperandList elements = construct.raw_operands();
  Inst element = insert.object();
  if (insert.index_count() > 1) {
    element = Builder::before(insert).insert(element, construct.operand(insert.index(0)),
                                             insert.indexes(1));
  }
  elements[insert.index(0)] = element;
  return rewritten(insert, Op::CompositeConstruct, elements);
}

// A chain of inserts that leaves no element of its base is a construct.
Inst complete_chain(Insert last, uint32_t count) {
  OperandList elements(count, literal(0));
  uint32_t missing = count;
  Insert insert = last;
  for (uint32_t step = 0; step < 2 * count && insert; ++step) {
    if (insert.index_count() == 0 || insert.index(0) >= count) return {};
    Operand& element = elements[insert.index(0)];
    if (!element.is_id) {
      if (insert.index_count() > 1) return {};
      element = insert.object();
      if (--missing == 0) return rewritten(last, Op::CompositeConstruct, elements);
    }
    insert = insert.composite().as<Insert>();
  }
  return {};
}

}  // namespace

Inst fold_reassembly(Inst construct) {
  const uint32_t count = construct.operand_count();
  const Extract first = count != 0 ? extract_of_index(Construct(construct).first(), 0) : Extract();
  if (!first || count != construct.type().element_count()) return {};
  for (uint32_t i = 1; i < count; ++i) {
    if (!are_siblings(first, extract_of_index(construct.operand(i), i))) return {};
  }
  if (type_of_parent(first) != construct.type()) return {};
  if (first.index_count() == 1) return first.composite();
  OperandList operands = first.raw_operands();
  operands.pop();
  return rewritten(construct, Op::CompositeExtract, operands);
}

// All but one element come from the same places in one source.
Inst fold_aggregate_construct(Inst construct) {
  const uint32_t count = construct.operand_count();
  if (count < 2 || count != construct.type().element_count()) return {};
  const auto source_of = [&](uint32_t index) {
    const Extract extract = extract_of_index(construct.operand(index), index);
    const bool fits =
        extract && extract.index_count() == 1 && extract.composite().type() == construct.type();
    return fits ? extract.composite() : Inst();
  };
  for (const Inst source : {source_of(0), source_of(1)}) {
    Vec<uint32_t> changed;
    for (uint32_t i = 0; source && i < count && changed.size() < 2; ++i) {
      if (source_of(i) != source) changed.push_back(i);
    }
    if (changed.size() == 1) {
      return rewritten(construct, Op::CompositeInsert,
                       {construct.operand(changed[0]), source, literal(changed[0])});
    }
  }
  return {};
}

Inst fold_aggregate_insert(Insert insert) {
  const Inst base = insert.composite();
  if (insert.index_count() == 0) return {};
  if (insert.object().is_undef() || puts_back_what_was_there(insert)) return base;
  if (const auto earlier = base.as<Insert>(); earlier && overwrites(insert, earlier)) {
    insert.set_composite(earlier.composite());
    return insert;
  }

  const uint32_t count = insert.type().element_count();
  if (insert.index(0) >= count || count > kMaxElements) return {};
  // A constant's elements can be reused freely, but a long list of them takes more words.
  const bool is_short_constant =
      base.is(Op::ConstantComposite) && count <= kMaxLanes && insert.index_count() == 1;
  const bool is_own_construct = base.is(Op::CompositeConstruct) && base.has_one_use();
  if ((is_short_constant || is_own_construct) && base.operand_count() == count)
    return merge_into_construct(insert, base);
  return complete_chain(insert, count);
}

}  // namespace spur::fold
