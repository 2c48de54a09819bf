// The capabilities, extensions and versions that the grammar demands for an instruction and for
// its enumerants.
#pragma once

#include "validate/module.hpp"

namespace spur::val {

class Requirements {
 public:
  explicit Requirements(const Module& module) : module_(module) {}

  void check(const Inst& inst, const OperandKind* kinds);

 private:
  template <typename Check>
  void check_once(OperandKind kind, uint32_t value, Check&& check);

  const Module& module_;
  // Opcodes and enumerants that passed lately. A module uses the same few over and over.
  std::array<uint64_t, 32> passed_ = {};
};

}  // namespace spur::val
