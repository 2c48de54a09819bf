#include "passes/instrument/emitter.hpp"

#include "edit/features.hpp"

namespace spur::instrument {

Inst Emitter::call(Function callee, Operands arguments) const {
  OperandList operands = {callee};
  operands.append(arguments);
  return make(Op::FunctionCall, callee.return_type(), operands);
}

Inst Emitter::bits_of(Inst value) const {
  const Type type = word_type(module());
  return value.type() == type ? value : make(Op::Bitcast, type, {value});
}

Inst Emitter::index_word(Inst index) const {
  if (const std::optional<uint32_t> known = index_value(index)) return word(*known);
  const uint32_t width = index.type().width();
  if (width == 32) return bits_of(index);
  const Inst low = make(Op::SConvert, word_type(module()), {index});
  if (width < 32) return low;
  const Inst fits = test(Op::ULessThan, index, module().constant(index.type(), UINT32_MAX));
  return select(fits, low, word(UINT32_MAX));
}

Inst Emitter::halves_of(Inst value) const {
  return make(Op::Bitcast, module().vector_type(word_type(module()), 2), {value});
}

Inst Emitter::integer_of(Inst pointer) const {
  require(module(), Capability::Int64);
  return make(Op::ConvertPtrToU, module().int_type(64, false), {pointer});
}

Helper::Helper(std::string_view name, Type return_type, std::span<const Type> parameter_types) {
  Module& module = return_type.module();
  OperandList signature = {return_type};
  for (const Type type : parameter_types) signature.push_back(type);
  function = module.add_function(Type(module.intern(Op::TypeFunction, {}, signature)));
  set_name(function, name);
  for (const Type type : parameter_types) parameters.push_back(add_parameter(function, type));
  add_block();
}

void set_name(Inst target, std::string_view name) {
  target.module().annotate(target, Op::Name, string_operands(name));
}

Inst add_parameter(Function function, Type type) {
  return Builder::at_end(function.parameter_holder()).make(Op::FunctionParameter, type, {});
}

void branch_if(Block header, Inst condition, Block if_true, Block if_false, Block merge) {
  Builder::at_end(header, condition.location())
      .make(Op::BranchConditional, {}, {condition, if_true, if_false});
  header.set_merge(Op::SelectionMerge, {merge, literal(SelectionControlMask::None)});
}

}  // namespace spur::instrument
