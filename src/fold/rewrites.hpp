// The rules behind Folder::fold(), each with its contract. The identities of arithmetic are rows in
// rules/; those that depend on shapes and types are functions.
#pragma once

#include "fold/constants.hpp"

namespace spur::fold {

ir::Inst fold_extract(ir::Extract extract);
// OpCompositeConstruct, OpCompositeInsert or OpVectorShuffle that gives a vector.
ir::Inst regroup_lanes(ir::Inst inst);
// These two are for matrices, arrays and structs.
ir::Inst fold_aggregate_construct(ir::Inst construct);
ir::Inst fold_aggregate_insert(ir::Insert insert);
// A construct of all the elements of one composite, each extracted on its own.
ir::Inst fold_reassembly(ir::Inst construct);
// A construct of a matrix whose rows are other vectors.
ir::Inst fold_transposition(ir::Inst construct);

ir::Inst fold_dynamic_index(ir::Inst inst);
ir::Inst fold_select(ir::Select select, const FloatPolicy& policy);
// An operation on constants and on `select`, a choice between constants, becomes such a choice.
ir::Inst fold_into_select(ir::Inst inst, ir::Select select, const FloatPolicy& policy);
ir::Inst fold_dot(ir::Inst dot, const FloatPolicy& policy);
ir::Inst fold_multiply_by_splat(ir::Inst multiply);
ir::Inst fold_divide_by_splat(ir::Inst divide, const FloatPolicy& policy);
// Does once what a vector operation would do alike in every lane.
ir::Inst fold_splats(ir::Inst inst);

ir::Inst fold_bitcast(ir::Inst cast);
ir::Inst fold_conversion(ir::Inst conversion, const FloatPolicy& policy);

ir::Inst fold_copy(ir::Inst copy);
ir::Inst fold_logical_copy(ir::Inst copy);
ir::Inst fold_access_chain(ir::AccessChain chain);
ir::Inst fold_pointer_step(ir::Inst chain);

ir::Inst fold_image(ir::Inst image);
ir::Inst fold_constant_offset(ir::Inst access);

// The scalar that `vector` repeats in every lane, or null.
ir::Inst splatted_scalar(ir::Inst vector);

inline ir::Inst rewritten(ir::Inst inst, Op op, ir::Operands operands) {
  inst.rewrite(op, operands);
  return inst;
}

// `inst` is to compute part of what `inner` did, so it may be relaxed only if both were.
void absorb_precision(ir::Inst inst, ir::Inst inner);

// `value` has the bits that `inst` should give, but perhaps another type.
inline ir::Inst as_type_of(ir::Inst inst, ir::Inst value) {
  return value.type() == inst.type() ? value : rewritten(inst, Op::Bitcast, {value});
}

}  // namespace spur::fold
