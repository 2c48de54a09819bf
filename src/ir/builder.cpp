#include "ir/builder.hpp"

namespace spur::ir {
namespace {

Inst add_first(Block block, Op op, Type type, Operands operands) {
  Graph& graph = block.graph();
  const Handle added = graph.create(op, type.handle(), operands);
  graph.insert(added, block.handle(), block.first().handle());
  return block.at(added);
}

}  // namespace

Builder Builder::after(Inst inst) {
  Inst next = inst.next();
  while (next.is(Op::Phi, Op::Variable, Op::UntypedVariableKHR)) next = next.next();
  return {inst.block(), next, inst.location()};
}

Inst Builder::make(Op op, Type type, Operands operands) const {
  const Handle import = is_glsl(op) ? module().import(ExtSet::Glsl).handle() : 0;
  const Inst made = block_.at(module().create(op, type.handle(), operands));
  module().insert(made.handle(), block_.handle(), before_);
  made.edit().extra = import;
  made.set_location(location_);
  return made;
}

Inst Builder::access_chain(Type pointee, Inst base, Operands indexes) const {
  OperandList operands = {base};
  operands.append(indexes);
  return make(Op::AccessChain, module().pointer_type(base.type().storage(), pointee), operands);
}

Inst Builder::extract(Type type, Inst composite, Operands indexes) const {
  OperandList operands = {composite};
  operands.append(indexes);
  return make(Op::CompositeExtract, type, operands);
}

Inst Builder::insert(Inst object, Inst composite, Operands indexes) const {
  OperandList operands = {object, composite};
  operands.append(indexes);
  return make(Op::CompositeInsert, composite.type(), operands);
}

Inst Builder::leading_lanes(Type type, Inst vector) const {
  OperandList operands = {vector, vector};
  for (uint32_t lane = 0; lane < type.lanes(); ++lane) operands.push_back(literal(lane));
  return make(Op::VectorShuffle, type, operands);
}

Phi add_phi(Block block, Type type, Operands inputs) {
  return Phi(add_first(block, Op::Phi, type, inputs));
}

Variable add_variable(Function function, Type value_type) {
  const Type pointer = function.module().pointer_type(StorageClass::Function, value_type);
  return Variable(
      add_first(function.entry(), Op::Variable, pointer, {literal(StorageClass::Function)}));
}

}  // namespace spur::ir
