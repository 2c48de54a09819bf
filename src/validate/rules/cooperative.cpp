// Cooperative matrices and vectors.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum Op;

constexpr Pattern kKhrMatrix = declared_by(TypeCooperativeMatrixKHR);
constexpr Pattern kIdVector = declared_by(TypeVectorIdEXT);
constexpr Pattern kConstant32 = kInt32.constant();

// A cooperative matrix type's operands, where specialization cannot change them.
struct MatrixShape {
  explicit MatrixShape(const Type& type)
      : scope(type.link(3).integer()),
        rows(type.link(4).integer()),
        columns(type.link(5).integer()),
        use(type.link(6).integer()) {}

  bool is_for(CooperativeMatrixUse wanted) const { return !known_to_differ(use, raw(wanted)); }
  bool is_factor() const {
    return is_for(CooperativeMatrixUse::MatrixAKHR) || is_for(CooperativeMatrixUse::MatrixBKHR);
  }
  bool is_accumulator() const { return is_for(CooperativeMatrixUse::MatrixAccumulatorKHR); }

  std::optional<uint64_t> scope;
  std::optional<uint64_t> rows;
  std::optional<uint64_t> columns;
  std::optional<uint64_t> use;
};

Pattern matrix_for(const Inst& inst) {
  const bool is_nv = inst.is(CooperativeMatrixLoadNV, CooperativeMatrixStoreNV,
                             CooperativeMatrixMulAddNV, CooperativeMatrixLengthNV);
  return is_nv ? declared_by(TypeCooperativeMatrixNV) : kKhrMatrix;
}

void require_workgroup_size_before(const Module& module, const Type& type) {
  for (const val::EntryPoint& entry : module.entry_points) {
    const Inst& ids = module.find_mode(*entry.function, ExecutionMode::LocalSizeId);
    require(ids || module.find_mode(*entry.function, ExecutionMode::LocalSize), type,
            "a matrix of Workgroup scope needs a LocalSize or a LocalSizeId for {}",
            *entry.function);
    for (const Inst* size : ids.links_from(3))
      require(size->index < type.index, type,
              "a matrix of Workgroup scope must come after the workgroup's size, {}", *size);
  }
}

void check_matrix_type(const Module& module, const Type& type) {
  const auto [component, scope] = type.operands<2>();
  expect_type(component, kNumber);
  expect_rest(scope, kInt.constant());
  if (type.holds(Content::BFloat16))
    require_capability(module, type, Capability::BFloat16CooperativeMatrixKHR,
                       "a matrix of bfloat16");
  if (type.holds(Content::Float8))
    require_capability(module, type, Capability::Float8CooperativeMatrixEXT,
                       "a matrix of 8-bit floats");
  const std::optional<uint64_t> value = scope->integer();
  require(!value || one_of(*value, raw(Scope::Workgroup), raw(Scope::Subgroup)), scope,
          "[Scope-12243] must be Workgroup or Subgroup");
  if (value == raw(Scope::Workgroup)) require_workgroup_size_before(module, type);
}

const Type& check_storage(const Module& module, Operand pointer) {
  using enum StorageClass;
  const Type& type = check_accessed_pointer(module, pointer);
  // As in SPIRV-Tools, only these two may use other memory, and only outside Vulkan.
  const bool is_free =
      !module.is_vulkan && pointer.user->is(CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR);
  require(
      is_free || one_of(type.storage(), Workgroup, StorageBuffer, PhysicalStorageBuffer), pointer,
      "[Pointer-08973] must point into Workgroup, StorageBuffer or PhysicalStorageBuffer memory");
  return type;
}

// Returns the operand that follows the memory operands of a load or a store.
Operand check_transfer(const Module& module, Operand mask) {
  const Inst& inst = *mask.user;
  const Type& pointer = inst.operand(0).type();
  return check_memory_operands(module, mask, inst.type() ? Access::Read : Access::Write, pointer,
                               pointer.pointee());
}

void check_memory_pointer(const Module& module, Operand pointer, bool is_array) {
  const Type& pointee = check_storage(module, pointer).pointee();
  if (!pointee) return;
  require(is_array ? pointee.is_array() && pointee.element().is(kNumbers) : pointee.is(kNumbers),
          pointer,
          is_array ? "must point to an array of numbers or vectors"
                   : "must point to a number or a vector");
}

void check_matrix_layout(const Inst& inst, const Type& matrix, Operand layout) {
  using enum CooperativeMatrixLayout;
  const Operand stride = layout.next();
  expect(layout, kConstant32);
  expect(stride, kInt);
  if (!layout->integer()) return;
  const auto kind = static_cast<CooperativeMatrixLayout>(layout->word(3));
  const bool is_blocked = one_of(kind, RowBlockedInterleavedARM, ColumnBlockedInterleavedARM);
  require(stride || (kind > ColumnMajorKHR && !is_blocked), inst, "this layout needs a Stride");
  if (!is_blocked) return;
  expect(stride, kInt.constant());
  if (!stride->integer()) return;
  require(one_of(*stride->integer(), 1U, 2U, 4U), stride, "must be 1, 2 or 4 for a blocked layout");
  const MatrixShape shape(matrix);
  const uint64_t run = *stride->integer() * std::max(128 / std::max<int>(matrix.width, 1), 1);
  const auto [rows, columns] = kind == RowBlockedInterleavedARM ? std::array<uint64_t, 2>{4, run}
                                                                : std::array<uint64_t, 2>{run, 4};
  require(shape.rows.value_or(0) % rows == 0 && shape.columns.value_or(0) % columns == 0, inst,
          "this layout needs a multiple of {} rows and of {} columns", rows, columns);
}

void check_matrix_access(const Module& module, const Inst& inst) {
  const bool is_load = static_cast<bool>(inst.type());
  const Operand pointer = inst.operand(0);
  const Operand matrix = is_load ? inst.result() : inst.operand(1);
  const Operand first = inst.operand(is_load ? 1 : 2);
  expect(matrix, matrix_for(inst));
  check_memory_pointer(module, pointer, false);
  if (matrix.type().is(kKhrMatrix)) {
    check_matrix_layout(inst, matrix.type(), first);
  } else {
    expect_each(first, {kInt, kBool.constant()});
  }
  if (const Operand mask = first.next().next()) check_transfer(module, mask);
}

void check_multiply_add(const Inst& inst) {
  using enum CooperativeMatrixUse;
  const Pattern matrix = matrix_for(inst);
  signature(inst, matrix, {matrix, matrix, matrix});
  const MatrixShape a(inst.operand(0).type());
  const MatrixShape b(inst.operand(1).type());
  const MatrixShape c(inst.operand(2).type());
  const MatrixShape result(inst.type());
  const auto agree = [&inst](const char* what,
                             std::initializer_list<std::optional<uint64_t>> values) {
    for (const auto& one : values) {
      for (const auto& other : values)
        require(!known_to_differ(one, other), inst, "the matrices disagree about {}", what);
    }
  };
  agree("their scope", {a.scope, b.scope, c.scope, result.scope});
  agree("M", {a.rows, c.rows, result.rows});
  agree("N", {b.columns, c.columns, result.columns});
  agree("K", {a.columns, b.rows});
  require(
      a.is_for(MatrixAKHR) && b.is_for(MatrixBKHR) && c.is_accumulator() && result.is_accumulator(),
      inst,
      "the uses must be MatrixAKHR, MatrixBKHR, and MatrixAccumulatorKHR for C and the result");
}

// The callback's type, once it is known to return `returned` and to take `count` parameters.
const Type& callback_type(Operand function, const Type& returned, uint32_t count) {
  require(function->is(Op::Function), function, "must be a function");
  const Type& type = function->link(4);
  require(function.type() == returned, function, "must return {}", returned);
  require(type.word_count == 3 + count, function, "must have {} parameters", count);
  return type;
}

void check_reduce(const Inst& inst) {
  using enum CooperativeMatrixReduceMask;
  const auto [matrix, reduce, combine] = inst.operands<3>();
  signature(inst, kKhrMatrix, {kKhrMatrix.same_component()});
  const MatrixShape from(matrix.type());
  const MatrixShape to(inst.type());
  require(from.is_accumulator() && to.is_accumulator(), inst, "is for accumulators");
  const uint32_t mask = reduce.literal();
  require(mask != 0 && mask <= raw(k2x2), inst, "reduces rows, columns, both, or 2x2 blocks");
  const auto scaled = [mask](std::optional<uint64_t> size) {
    return size && mask == raw(k2x2) ? *size * 2 : size;
  };
  require(!known_to_differ(from.scope, to.scope), inst, "cannot change the scope");
  require(has_any(mask, Column) || !known_to_differ(from.rows, scaled(to.rows)), inst.result(),
          "has the wrong number of rows");
  require(has_any(mask, Row) || !known_to_differ(from.columns, scaled(to.columns)), inst.result(),
          "has the wrong number of columns");
  const Type& element = inst.type().element();
  const Type& type = callback_type(combine, element, 2);
  require(type.link(3) == element && type.link(4) == element, combine, "must take two of {}",
          element);
}

void check_per_element(const Inst& inst) {
  const auto [matrix, function, extras] = inst.operands<3>();
  signature(inst, kKhrMatrix, {kSame});
  const Type& element = inst.type().element();
  const Type& type = callback_type(function, element, 3 + extras.remaining());
  require(type.link(3).is(kInt32) && type.link(4).is(kInt32) && type.link(5) == element, function,
          "must take a 32-bit row and column, and then a {}", element);
  for (Operand extra = extras; extra; extra = extra.next()) {
    const Type& parameter = type.link(6 + extra.position - extras.position);
    if (extra.type().is(kKhrMatrix)) expect(extra, kSame);
    require(parameter == (extra.type().is(kKhrMatrix) ? element : extra.type()), extra,
            "does not suit its parameter, a {}", parameter);
  }
}

void check_decoder(Operand decoder, const Type& element, const Type& layout) {
  const Type& type = callback_type(decoder, element, 3);
  require(type.link(3).storage() == StorageClass::PhysicalStorageBuffer, decoder,
          "must first take a PhysicalStorageBuffer pointer");
  for (const Type* coordinates : type.links_from(4)) {
    require(coordinates->is(TypeArray) && coordinates->element().is(kInt32) &&
                !known_to_differ(coordinates->length(), layout.link(2).integer()),
            decoder, "must take two arrays with a 32-bit integer for each dimension");
  }
}

void check_vector_decoder(Operand decoder, const Type& element, const Type& layout) {
  const Type& vector = decoder.type();
  require(vector.is(kVector) && vector.element() == element &&
              (one_of(vector.lanes, 2U, 4U, 8U) || vector.holds(Content::SpecSizedVector)),
          decoder, "must return a vector of 2, 4 or 8 of {}", element);
  check_decoder(decoder, vector, layout);
}

void check_tensor_access(const Module& module, const Inst& inst) {
  const auto [pointer, object, layout, memory] = inst.operands<4>();
  const bool is_load = static_cast<bool>(inst.type());
  expect(object, kKhrMatrix);
  if (is_load) expect(object, kSame);
  expect(layout, declared_by(TypeTensorLayoutNV));
  check_storage(module, pointer);
  const Operand addressing = check_transfer(module, memory);
  Operand parameter = addressing.next();
  if (has_any(addressing.literal(), TensorAddressingOperandsMask::TensorView))
    expect(std::exchange(parameter, parameter.next()), declared_by(TypeTensorViewNV));
  const bool decodes = has_any(addressing.literal(), TensorAddressingOperandsMask::DecodeFunc);
  const bool decodes_vectors =
      has_any(addressing.literal(), TensorAddressingOperandsMask::DecodeVectorFunc);
  require(decodes || !decodes_vectors, inst, "DecodeVectorFunc needs DecodeFunc");
  if (!decodes) return;
  require(is_load, inst, "DecodeFunc is for loads");
  check_decoder(parameter, inst.type().element(), layout.type());
  if (decodes_vectors) check_vector_decoder(parameter.next(), inst.type().element(), layout.type());
}

void check_same_size(const Inst& inst, const Type& a, const Type& b) {
  require(a.is(kCooperative) && a.op == b.op, inst,
          "{} and {} must be cooperative matrices of one kind", a, b);
  const MatrixShape to(a);
  const MatrixShape from(b);
  require(!known_to_differ(to.scope, from.scope) && !known_to_differ(to.rows, from.rows) &&
              !known_to_differ(to.columns, from.columns),
          inst, "{} and {} must have the same scope, rows and columns", a, b);
}

void check_transposition(const Inst& inst) {
  signature(inst, kKhrMatrix, {kKhrMatrix});
  const Type& input = inst.operand(0).type();
  const MatrixShape from(input);
  const MatrixShape to(inst.type());
  require(!known_to_differ(from.scope, to.scope) && !known_to_differ(from.rows, to.columns) &&
              !known_to_differ(from.columns, to.rows),
          inst, "{} is not the transpose of {}", inst.type(), input);
}

void check_change_of_use(const Module& module, const Inst& inst) {
  signature(inst, kKhrMatrix, {kKhrMatrix.same_component()});
  const MatrixShape from(inst.operand(0).type());
  const MatrixShape to(inst.type());
  if (inst.is(CooperativeMatrixTransposeNV)) {
    check_transposition(inst);
    return require(from.is_accumulator() && to.is_for(CooperativeMatrixUse::MatrixBKHR), inst,
                   "can only transpose an accumulator into a MatrixBKHR");
  }
  check_cooperative_conversion(module, inst);
  require(!from.use || from.use != to.use, inst, "must change the use");
}

void check_offset(Operand offset) {
  expect(offset, kInt);
  require(offset.type().width >= 32, offset, "must have 32 or 64 bits");
}

void check_vector_access(const Module& module, const Inst& inst) {
  const auto [pointer, offset] = inst.operands<2>();
  const bool is_load = inst.is(CooperativeVectorLoadNV);
  expect(is_load ? inst.result() : inst.operand(2), kIdVector);
  check_memory_pointer(module, pointer, true);
  check_offset(offset);
  check_transfer(module, inst.operand(is_load ? 2 : 3));
}

void check_vector_multiply(const Module& module, const Inst& inst) {
  const auto [input, interpretation] = inst.operands<2>();
  signature(inst, kIdVector, {kIdVector, kConstant32});
  const Type& component = inst.type().element();
  require(component.is(kNumber.bits(32)) || component.is(kFloat.bits(16)), inst.result(),
          "must be made of 32-bit numbers or of 16-bit floats");
  const uint32_t m = inst.is(CooperativeVectorMatrixMulAddNV) ? 8 : 5;
  for (uint32_t array = 2; array < m; array += 3) {
    check_memory_pointer(module, inst.operand(array), true);
    check_offset(inst.operand(array + 1));
    expect(inst.operand(array + 2), kConstant32);
  }
  expect_each(inst.operand(m), {kConstant32, kConstant32, kConstant32, kBool.constant(), kInt32});
  require(!known_to_differ(inst.type().link(3).integer(), inst.operand(m)->integer()),
          inst.result(), "must have M components");
  const bool is_packed =
      interpretation->integer().value_or(~0U) >= raw(ComponentType::SignedInt8PackedNV) &&
      interpretation->integer().value_or(0) <= raw(ComponentType::UnsignedInt8PackedNV);
  require(
      is_packed || !known_to_differ(input.type().link(3).integer(), inst.operand(m + 1)->integer()),
      input, "must have K components");
}

void check_vector_accumulate(const Module& module, const Inst& inst) {
  const auto [pointer, offset, first, second] = inst.operands<4>();
  check_memory_pointer(module, pointer, true);
  check_offset(offset);
  expect(first, kIdVector);
  expect(second, kIdVector.same_component(), first.type());
  expect_each(second.next(), {kConstant32, kConstant32, kInt32});
}

// Qualcomm's conversions between arrays and matrices.
void check_convertible_array(Operand array) {
  const Type& element = array.type().element();
  require(
      array.type().is(TypeArray) && (element.is(kNumber.bits(32)) || element.is(kFloat.bits(16))),
      array, "must be an array of 32-bit numbers or of 16-bit floats");
}

void check_array_cast(const Inst& inst) {
  const Operand source = inst.operand(0);
  check_convertible_array(inst.result());
  check_convertible_array(source);
  const Type& to = inst.type();
  const Type& from = source.type();
  if (inst.is(ExtractSubArrayQCOM)) {
    expect(inst.operand(1), kInt32);
    return require(to.element() == from.element(), source, "must be an array of {}", to.element());
  }
  require(!to.length() || !from.length() ||
              *to.length() * to.element().width == *from.length() * from.element().width,
          source, "must have as many bits as {}", to);
}

void check_array_conversion(const Inst& inst, Operand matrix, Operand array) {
  constexpr uint64_t kBitsPerRow = 256;
  expect(matrix, kKhrMatrix);
  expect(array, declared_by(TypeArray));
  const MatrixShape shape(matrix.type());
  const Type& component = matrix.type().element();
  const Type& element = array.type().element();
  require(element == component || element.is(kUint32), array,
          "must be an array of {} or of 32-bit unsigned integers", component);
  if (!shape.use) return;
  const bool accumulates = shape.is_accumulator();
  require(accumulates || shape.is_factor(), matrix, "must be a factor or an accumulator");
  require(component.is(kInt.bits(accumulates ? 32 : 8)) || component.is(kFloat32) ||
              component.is(kFloat.bits(16)),
          matrix, "cannot be converted with components of type {}", component);
  const std::optional<uint64_t> count =
      shape.is_for(CooperativeMatrixUse::MatrixBKHR) ? shape.rows : shape.columns;
  if (!count) return;
  require(accumulates || *count * component.width == kBitsPerRow, matrix,
          "must have {} bits along K", kBitsPerRow);
  require(!known_to_differ(array.type().length(), *count * component.width / element.width), inst,
          "the array must have as many bits as one row or column of the matrix");
}

}  // namespace

void check_same_cooperative_shape(const Inst& inst, const Type& a, const Type& b) {
  check_same_size(inst, a, b);
  require(!known_to_differ(MatrixShape(a).use, MatrixShape(b).use), inst,
          "{} and {} must have the same use", a, b);
}

void check_cooperative_conversion(const Module& module, const Inst& inst) {
  const Type& input = inst.operand(0).type();
  const MatrixShape from(input);
  const MatrixShape to(inst.type());
  if (inst.has(Decoration::CooperativeMatrixTransposeEXT)) {
    check_transposition(inst);
    return require(from.is_accumulator() && to.is_factor(), inst,
                   "can only transpose an accumulator into a MatrixAKHR or a MatrixBKHR");
  }
  const bool goes_both_ways = module.has(spur::Capability::CooperativeMatrixConversionsEXT);
  const bool may_change_use =
      (goes_both_ways && from.is_factor() && to.is_accumulator()) ||
      (from.is_accumulator() && to.is_factor() &&
       (goes_both_ways || module.has(spur::Capability::CooperativeMatrixConversionsNV)));
  if (may_change_use) return check_same_size(inst, inst.type(), input);
  check_same_cooperative_shape(inst, inst.type(), input);
}

void check_cooperative(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case TypeCooperativeMatrixKHR:
    case TypeCooperativeMatrixNV: return check_matrix_type(module, inst);
    case CooperativeMatrixLengthKHR:
    case CooperativeMatrixLengthNV:
      expect(inst.result(), kUint32);
      return expect_type(inst.operand(0), matrix_for(inst));
    case CooperativeMatrixLoadKHR:
    case CooperativeMatrixLoadNV:
    case CooperativeMatrixStoreKHR:
    case CooperativeMatrixStoreNV: return check_matrix_access(module, inst);
    case CooperativeMatrixMulAddKHR:
    case CooperativeMatrixMulAddNV: return check_multiply_add(inst);
    case CooperativeMatrixReduceNV: return check_reduce(inst);
    case CooperativeMatrixPerElementOpNV: return check_per_element(inst);
    case CooperativeMatrixLoadTensorNV:
    case CooperativeMatrixStoreTensorNV: return check_tensor_access(module, inst);
    case CooperativeMatrixConvertNV:
    case CooperativeMatrixTransposeNV: return check_change_of_use(module, inst);
    case CooperativeMatrixGetCoordinateEXT:
      return signature(inst, kIntVector.bits(32).of(2), {kKhrMatrix, kInt32});
    case CooperativeVectorLoadNV:
    case CooperativeVectorStoreNV: return check_vector_access(module, inst);
    case CooperativeVectorMatrixMulNV:
    case CooperativeVectorMatrixMulAddNV: return check_vector_multiply(module, inst);
    case CooperativeVectorOuterProductAccumulateNV:
    case CooperativeVectorReduceSumAccumulateNV: return check_vector_accumulate(module, inst);
    case BitCastArrayQCOM:
    case ExtractSubArrayQCOM: return check_array_cast(inst);
    case CompositeConstructCoopMatQCOM:
      return check_array_conversion(inst, inst.result(), inst.operand(0));
    case CompositeExtractCoopMatQCOM:
      return check_array_conversion(inst, inst.operand(0), inst.result());
    default: return;
  }
}

}  // namespace spur::val
