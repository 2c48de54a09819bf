#include "execute/type.hpp"

#include "semantics/layout.hpp"

namespace spur::execute {

const Type& Type::without_arrays() const {
  const Type* inner = this;
  while (inner->is_array()) inner = inner->element;
  return *inner;
}

uint64_t Type::stride_under(uint32_t matrix_layout) const {
  if (is_array()) return stride;
  if (matrix_layout == 0) return element->size;
  const MemberLayout member{0, matrix_layout / 2, matrix_layout % 2 != 0};
  const TypeLayout column = TypeLayout::of_numbers(scalar.bytes(), 1);
  return (is_matrix() ? TypeLayout::of_matrix(column, 1) : column).stride(member);
}

}  // namespace spur::execute
