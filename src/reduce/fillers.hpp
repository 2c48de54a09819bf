// The constants that stand in for values that are taken away.
#pragma once

#include "ir/ops.hpp"
#include "ir/side_table.hpp"

namespace spur::reduction {

// 0 unless it is a Boolean, or a number in an encoding that is known here.
uint64_t bits_of_one(ir::Type scalar);

bool is_divisor(ir::Inst user, uint32_t operand);

class Fillers {
 public:
  explicit Fillers(ir::Module& module);

  // Pointers, images and storage-only numbers have none, nor has what contains them.
  bool has_zero(ir::Type type) const { return has_zero_.contains(type); }
  bool has_one(ir::Type type) const;
  ir::Inst zero(ir::Type type) const;
  ir::Inst one(ir::Type type) const;

  bool can_remove(ir::Inst value) const { return !value.is_used() || has_zero(value.type()); }
  // Its users get zero instead, or one to divide by.
  void replace_uses(ir::Inst value) const;
  void remove(ir::Inst value) const {
    replace_uses(value);
    value.erase();
  }

 private:
  ir::Module& module_;
  ir::InstSet has_zero_;
};

}  // namespace spur::reduction
