// A type as the interpreter needs it: as a run of cells, and as bytes of memory. Memory follows the
// type's offsets and strides where it has them, and otherwise the layout of OpenCL C.
#pragma once

#include <vector>

#include "execute/cell.hpp"
#include "grammar/grammar.hpp"

namespace spur::execute {

// No value may have more. A variable may, since memory costs only what is touched.
inline constexpr uint32_t kMaxCells = 1 << 20;

struct Type;

struct Member {
  const Type* type;
  uint32_t first_cell;
  uint64_t offset;
  uint32_t matrix_layout;  // As in Cell.
};

struct Type {
  static Type of(Scalar scalar) {
    return {.op = Op::TypeInt, .scalar = scalar, .cells = 1, .size = scalar.bytes()};
  }

  bool is_struct() const { return op == Op::TypeStruct; }
  bool is_array() const { return op == Op::TypeArray || op == Op::TypeRuntimeArray; }
  bool is_matrix() const { return op == Op::TypeMatrix; }
  bool is_pointer() const { return op == Op::TypePointer || op == Op::TypeUntypedPointerKHR; }
  bool is_composite() const { return is_struct() || (element && !is_pointer()); }
  const Type& without_arrays() const;

  const Type& part(uint64_t index) const { return is_struct() ? *members[index].type : *element; }
  uint64_t first_cell_of(uint64_t index) const {
    return is_struct() ? members[index].first_cell : index * element->cells;
  }
  // The bytes between the elements of anything but a struct.
  uint64_t stride_under(uint32_t matrix_layout) const;

  // Calls `visit(offset, scalar)` for each of its cells in order.
  template <typename Visit>
  void for_each_scalar(uint64_t offset, uint32_t matrix_layout, Visit&& visit) const {
    if (is_struct()) {
      for (const Member& member : members)
        member.type->for_each_scalar(offset + member.offset, member.matrix_layout, visit);
    } else if (is_composite()) {
      const uint64_t step = stride_under(matrix_layout);
      for (uint64_t i = 0; i < count && element->cells != 0; ++i)
        element->for_each_scalar(offset + i * step, matrix_layout, visit);
    } else if (cells != 0) {
      visit(offset, scalar);
    }
  }

  Op op = Op::TypeVoid;
  uint32_t id = 0;
  Scalar scalar;                  // Of every cell, unless it holds a struct.
  uint32_t cells = 0;             // kMaxCells + 1 if it has more.
  uint64_t count = 0;             // Of elements or members; 0 for a runtime array.
  const Type* element = nullptr;  // Of a pointer: what it points to, if it is typed.
  std::vector<Member> members;
  uint32_t rows = 1;  // Of a cooperative matrix, which each invocation holds whole, row by row.
  uint32_t depth = 0;
  bool has_specialized_size = false;  // Of a vector or a cooperative matrix.

  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t stride = 0;  // Of an array, or of a pointer that has one.
  StorageClass storage = StorageClass::Function;
  bool is_block = false;
};

}  // namespace spur::execute
