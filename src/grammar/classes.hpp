// The grammar's class of every core opcode, for tables that are built at compile time.
#pragma once

#include "grammar/grammar.hpp"

namespace spur::grammar {

struct Classified {
  Op op;
  OpClass op_class;
};

inline constexpr Classified kClasses[] = {
#include "grammar/classes.inc"
};

}  // namespace spur::grammar
