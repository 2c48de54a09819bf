// Matrices that are transposed element by element, as Slang does with column-major ones.
#include <algorithm>

#include "fold/rewrites.hpp"
#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// The operands of an OpCompositeExtract that gives one lane of `vector` from further back. None
// unless the vector is put together from such lanes.
OperandList address_of_lane(Inst vector, uint32_t lane) {
  if (const auto shuffle = vector.as<Shuffle>(); shuffle && lane < shuffle.lane_count()) {
    if (shuffle.first().type().has_unknown_lanes()) return {};
    const uint32_t selector = shuffle.selector(lane);
    const uint32_t first_lanes = shuffle.first().type().lanes();
    if (selector < first_lanes) return {shuffle.first(), literal(selector)};
    return {shuffle.second(), literal(selector - first_lanes)};
  }
  if (!vector.is(Op::CompositeConstruct) || vector.operand_count() != vector.type().lanes())
    return {};
  const auto extract = vector.operand(lane).as<Extract>();
  return extract && extract.index_count() != 0 ? extract.raw_operands() : OperandList();
}

// A vector, or a part of `holder` that is one.
struct MatrixRow {
  Inst holder;
  OperandList path;
  Type type;
};

// The vector whose leading lanes make up one row of the matrix.
std::optional<MatrixRow> find_row(Inst matrix, uint32_t row) {
  OperandList address = address_of_lane(matrix.operand(0), row);
  if (address.empty() || address.back() != literal(0)) return std::nullopt;
  for (uint32_t column = 1; column < matrix.operand_count(); ++column) {
    address.back() = literal(column);
    if (!std::ranges::equal(address, address_of_lane(matrix.operand(column), row)))
      return std::nullopt;
  }
  const Inst holder = matrix.at(address[0].value);
  MatrixRow found{holder, {}, holder.type()};
  for (uint32_t level = 1; level + 1 < address.size(); ++level) {
    found.path.push_back(address[level]);
    found.type = found.type.element(address[level].value);
  }
  return found.type.is_vector() ? std::optional(found) : std::nullopt;
}

Inst build_row(const MatrixRow& row, Type type, const Builder& builder) {
  const Inst whole =
      row.path.empty() ? row.holder : builder.extract(row.type, row.holder, row.path);
  return row.type == type ? whole : builder.leading_lanes(type, whole);
}

}  // namespace

// Whatever else uses the elements, so that two shaders with one formula get the same product.
Inst fold_transposition(Inst construct) {
  constexpr uint32_t kMaxRows = 4;
  const Type type = construct.type();
  const uint32_t columns = construct.operand_count();
  const uint32_t row_count = type.element(0).lanes();
  if (columns != type.element_count() || columns < 2 || row_count < 2 || row_count > kMaxRows)
    return {};
  MatrixRow rows[kMaxRows];
  for (uint32_t row = 0; row < row_count; ++row) {
    std::optional<MatrixRow> found = find_row(construct, row);
    if (!found) return {};
    rows[row] = std::move(*found);
  }
  Module& module = construct.module();
  const Builder builder = Builder::before(construct);
  const Type row_type = module.vector_type(type.element(0).lane_type(), columns);
  OperandList operands;
  for (uint32_t row = 0; row < row_count; ++row)
    operands.push_back(build_row(rows[row], row_type, builder));
  const Type transposed = module.matrix_type(row_type, row_count);
  return rewritten(construct, Op::Transpose,
                   {builder.make(Op::CompositeConstruct, transposed, operands)});
}

}  // namespace spur::fold
