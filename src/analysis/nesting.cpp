#include "analysis/nesting.hpp"

#include <algorithm>

namespace spur::ir {

Nesting::Nesting(const Cfg& cfg) {
  for (const Block block : cfg.order()) {
    const Block header = cfg.construct(block);
    around_.push_back(header ? around_[Cfg::index(header)] + 1 : 0);
    deepest_ = std::max(deepest_, around_.back() + (block.merge() ? 1 : 0));
  }
}

}  // namespace spur::ir
