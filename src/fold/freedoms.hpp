// Which rewrites of floating-point arithmetic a module permits.
#pragma once

#include "ir/module.hpp"

namespace spur::fold {

enum class Freedom : uint32_t {
  None = 0,
  NoNaN = 1 << 0,
  NoInf = 1 << 1,
  NoSignedZero = 1 << 2,
  Reciprocal = 1 << 3,
  Contract = 1 << 4,
  Reassociate = 1 << 5,
};

// A Shader module gets what Vulkan grants by default, less whatever NoContraction, float controls
// and fast-math flags take away. A Kernel gets only what its flags grant.
class FloatPolicy {
 public:
  // With `strict`, nothing is granted.
  FloatPolicy(ir::Module& module, bool strict);

  // A mask of Freedom.
  uint32_t freedoms_of(ir::Inst inst) const;
};

}  // namespace spur::fold
