// Shorthand for the code that instrumentation adds, most of which works on 32-bit words.
#pragma once

#include <string_view>

#include "ir/builder.hpp"

namespace spur::instrument {

using namespace ir;

inline Type word_type(Module& module) { return module.int_type(32, false); }

class Emitter : public Builder {
 public:
  Emitter(const Builder& builder) : Builder(builder) {}

  Inst word(uint32_t value) const { return module().uint_constant(value); }
  Inst compute(Op op, Inst left, Inst right) const { return make(op, left.type(), {left, right}); }
  Inst test(Op op, Inst left, Inst right) const {
    return make(op, module().bool_type(), {left, right});
  }
  Inst both(Inst left, Inst right) const { return test(Op::LogicalAnd, left, right); }
  Inst select(Inst condition, Inst if_true, Inst if_false) const {
    return make(Op::Select, if_true.type(), {condition, if_true, if_false});
  }
  Inst call(Function callee, Operands arguments) const;

  // The bits of a 32-bit scalar.
  Inst bits_of(Inst value) const;
  // An index of any width as a word. What is negative or too large stays out of every range.
  Inst index_word(Inst index) const;
  // The low and the high word of a 64-bit scalar, as a vector.
  Inst halves_of(Inst value) const;
  // An address as a 64-bit integer.
  Inst integer_of(Inst pointer) const;
};

// A new function, for the caller to fill from its empty first block.
struct Helper {
  Helper(std::string_view name, Type return_type, std::span<const Type> parameter_types);
  Block add_block() const { return function.add_block_after(function.last_block()); }

  Function function;
  Vec<Inst> parameters;
};

void set_name(Inst target, std::string_view name);
Inst add_parameter(Function function, Type type);

// Ends `header` with a selection that meets again at `merge`.
void branch_if(Block header, Inst condition, Block if_true, Block if_false, Block merge);

}  // namespace spur::instrument
