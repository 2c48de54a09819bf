// Computes in one stage what another computes.
#pragma once

#include <map>

#include "ir/builder.hpp"
#include "pipeline/uniforms.hpp"

namespace spur::pipeline {

class Transplanter {
 public:
  using Copies = std::map<ir::Handle, ir::Inst>;

  Transplanter(ir::EntryPoint from, ir::EntryPoint to, bool strict_float);

  // Whether both stages let floats be regrouped, and care for neither infinities nor NaNs.
  bool has_loose_floats() const { return has_loose_floats_; }

  // Whether it is a constant or a load that the other stage can have for itself.
  bool is_shared(ir::Inst value) const;
  // Whether the other stage can do the operation, given its operands, in any invocation.
  bool can_repeat_operation(ir::Inst inst) const;
  // Whether it takes only a few quick operations on what is shared.
  bool is_cheap_to_repeat(ir::Inst value) const;

  // It recurses down to what is shared or among the `copies`, and adds to those.
  ir::Inst repeat(ir::Inst value, const ir::Builder& place, Copies& copies) const;
  // Of a scalar, a vector or a matrix.
  ir::Type counterpart_of(ir::Type type) const;

 private:
  bool always_runs(ir::Inst inst) const;
  ir::Inst repeat_constant(ir::Inst value) const;

  ir::Module& target_;
  VisibleUniforms uniforms_;
  bool has_loose_floats_;
  ir::Block last_common_block_;  // Of all ways through the entry point.
};

}  // namespace spur::pipeline
