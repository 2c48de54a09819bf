// Puts a scalar or a vector together from numbers of other values.
#pragma once

#include <span>

#include "ir/builder.hpp"
#include "pipeline/cell_flow.hpp"

namespace spur::pipeline {

class Gatherer {
 public:
  // What it makes gets the precision and the uniformity of `model`, which may be null.
  Gatherer(ir::Builder place, ir::Inst model) : place_(place), model_(model) {}

  ir::Inst make(Op op, ir::Type type, ir::Operands operands) const;
  // A lane whose value is null may be anything.
  ir::Inst gather(ir::Type type, std::span<const Origin> lanes) const;

 private:
  Origin in_vector(Origin origin) const;
  ir::Inst shuffle(ir::Type type, std::span<const ir::Inst> vectors,
                   std::span<const Origin> lanes) const;
  ir::Inst construct(ir::Type type, std::span<const Origin> lanes) const;

  ir::Builder place_;
  ir::Inst model_;
};

}  // namespace spur::pipeline
