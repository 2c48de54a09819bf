// The values that built-in inputs can have.
#pragma once

#include <array>

#include "ir/module.hpp"
#include "ir/ops.hpp"

namespace spur::ir {

// Serves one run over a module whose entry points do not change.
class BuiltInRanges {
 public:
  explicit BuiltInRanges(Module& module) : module_(module) {}

  // A bound on one lane of what `load` gives, in any entry point; UINT64_MAX if there is none.
  uint64_t greatest(Load load, uint32_t lane);

 private:
  // The largest in each dimension; 0 if it is not known.
  using Size = std::array<uint64_t, 3>;

  const Size& workgroup_size();
  Size declared_size() const;

  Module& module_;
  std::optional<Size> workgroup_size_;
};

}  // namespace spur::ir
