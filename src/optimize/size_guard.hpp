// Keeps the promise that a pass never makes a module larger, which no estimate of single rewrites
// can give.
#pragma once

#include <span>
#include <vector>

#include "ir/module.hpp"

namespace spur {

class SizeGuard {
 public:
  // `words` are the module as it is now, if the caller has them, and must outlive the guard.
  SizeGuard(ir::Module& module, std::span<const uint32_t> words);

  // If the module has grown, gives up the debug values of as few source variables as it can. If
  // that does not do, loads the module again as it was, which ends every handle.
  void undo_growth();

 private:
  size_t excess_words() const;
  void shed_debug_values(size_t words) const;

  ir::Module& module_;
  ir::Handle first_made_;
  std::vector<uint32_t> written_;
  std::span<const uint32_t> before_;
};

}  // namespace spur
