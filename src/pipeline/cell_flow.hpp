// Follows single numbers through the instructions that only move them.
#pragma once

#include "ir/side_table.hpp"

namespace spur::pipeline {

// One number of a value.
struct Origin {
  ir::Inst value;
  uint32_t cell;
};

// As far back as it can be told. A constant's is a scalar, a null composite or undefined.
Origin trace(Origin origin);

// Which numbers of a value have any bearing on what the shader does.
class Demands {
 public:
  explicit Demands(ir::Module& module) : masks_(module) {}

  bool needs(ir::Inst value, uint32_t cell) {
    return cell >= kMaskCells || (mask_of(value, 0) >> cell & 1) != 0;
  }

 private:
  // Larger values are needed whole. The bit after them says that a mask has been worked out.
  static constexpr uint32_t kMaskCells = 31;
  static constexpr uint32_t kAll = (1U << kMaskCells) - 1;

  uint32_t mask_of(ir::Inst value, uint32_t depth);
  uint32_t mask_for(ir::Use use, uint32_t depth);

  ir::SideTable<uint32_t> masks_;
};

}  // namespace spur::pipeline
