// Reads of uniform buffers and push constants, and whether another stage may make them too.
#pragma once

#include <map>
#include <tuple>

#include "ir/ops.hpp"

namespace spur::pipeline {

struct UniformRead {
  ir::Variable variable;
  Vec<uint32_t> indexes;
};

// Nothing unless `inst` loads from a place that is known now, and that a draw cannot change.
std::optional<UniformRead> uniform_read_of(ir::Inst inst);

// The pipeline's layout is not known, so only a stage's own accesses tell what it may see.
class VisibleUniforms {
 public:
  explicit VisibleUniforms(ir::EntryPoint stage);

  // The same bytes, as the stage declares them.
  std::optional<UniformRead> find(const UniformRead& read) const;

 private:
  // Its storage class, set and binding.
  using Resource = std::tuple<StorageClass, std::optional<uint32_t>, std::optional<uint32_t>>;
  struct Block {
    ir::Variable variable;
    // Of the members that the stage uses.
    uint32_t first_offset = UINT32_MAX;
    uint32_t last_offset = 0;
  };

  static Resource resource_of(ir::Variable variable);

  std::map<Resource, Block> blocks_;
};

}  // namespace spur::pipeline
