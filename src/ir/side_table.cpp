#include "ir/side_table.hpp"

namespace spur::ir {

SideStorage* SideTableBase::add_storage(Module& module) {
  return module.caches.more_side_storage.emplace_back(std::make_unique_for_overwrite<SideStorage>())
      .get();
}

void SideTableBase::grow() {
  const uint32_t needed = module_.records.size();
  storage_->cells.resize(needed + needed / 8 + 32);
  cells_ = storage_->cells.data();
  size_ = storage_->cells.size();
}

}  // namespace spur::ir
