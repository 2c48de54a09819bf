#include "ir/side_table.hpp"

namespace spur::ir {

SideTableBase::SideTableBase(Module& module)
    : module_(module), storage_(std::move(module.caches.free_side_storage)) {
  if (storage_) {
    module.caches.free_side_storage = std::move(storage_->next_free);
  } else {
    storage_ = std::make_unique_for_overwrite<SideStorage>();
  }
  cells_ = storage_->cells.data();
  size_ = storage_->cells.size();
  clear();
}

SideTableBase::~SideTableBase() {
  storage_->next_free = std::move(module_.caches.free_side_storage);
  module_.caches.free_side_storage = std::move(storage_);
}

void SideTableBase::grow() {
  const uint32_t needed = module_.records.size();
  storage_->cells.resize(needed + needed / 8 + 32);
  cells_ = storage_->cells.data();
  size_ = storage_->cells.size();
}

}  // namespace spur::ir
