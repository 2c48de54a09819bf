// A module as a plain list of instructions. Unlike the IR, it holds anything that decodes.
#pragma once

#include "binary/view.hpp"
#include "spur/reduce.hpp"

namespace spur::reduction {

inline Op op_of(const Instruction& inst) { return static_cast<Op>(inst.opcode); }

// Whether the operand only refers to its definition, and goes when that does.
bool is_weak_operand(const Instruction& inst, size_t index);

class Listing {
 public:
  explicit Listing(const binary::View& view);

  std::list<Instruction>& instructions() { return instructions_; }
  Instruction* definition(uint32_t id) const { return by_ordinal_[view_.ordinal_of(id)]; }
  uint32_t new_id() { return next_id_++; }

  std::vector<uint32_t> write() const;

 private:
  bool dangles(const Instruction& inst, size_t operand) const;

  const binary::View& view_;
  std::list<Instruction> instructions_;
  std::vector<Instruction*> by_ordinal_ = {nullptr};
  uint32_t next_id_;
};

}  // namespace spur::reduction
