#include "ir/side_table.hpp"

#include <algorithm>

namespace spur::ir {

SideStorage* SideTableBase::add_storage(Module& module) {
  return module.caches.more_side_storage.emplace_back(std::make_unique_for_overwrite<SideStorage>())
      .get();
}

uint32_t SideTableBase::load_beyond(Handle key) const {
  const SideStorage::Overflow& overflow = *storage_->overflow;
  if (overflow.epoch != epoch_) return 0;
  const uint32_t ordinal = overflow.index.find(
      hash_combine(0, key), [&](uint32_t known) { return overflow.entries[known - 1].key == key; });
  return ordinal != 0 ? overflow.entries[ordinal - 1].value : 0;
}

void SideTableBase::store_beyond(Handle key, uint32_t value) {
  constexpr uint32_t kFewCells = 2048;
  constexpr uint32_t kCellsPerStore = 16;
  std::unique_ptr<SideStorage::Overflow>& overflow = storage_->overflow;
  const uint32_t missing = module_.records.size() - size_;
  if (missing < std::max(kFewCells, size_) ||
      (overflow && overflow->stores > missing / kCellsPerStore)) {
    grow();
    return store(key, value);
  }
  if (!overflow) overflow = std::make_unique<SideStorage::Overflow>();
  if (std::exchange(overflow->epoch, epoch_) != epoch_) {
    overflow->index.reset(0);
    overflow->entries.clear();
  }
  ++overflow->stores;
  uint32_t& ordinal = overflow->index.find_or_add(hash_combine(0, key), [&](uint32_t known) {
    return overflow->entries[known - 1].key == key;
  });
  if (ordinal == 0) {
    overflow->entries.push_back({key});
    ordinal = overflow->entries.size();
  }
  overflow->entries[ordinal - 1].value = value;
}

void SideTableBase::grow() {
  const uint32_t needed = module_.records.size();
  storage_->cells.resize(needed + needed / 8 + 32);
  cells_ = storage_->cells.data();
  size_ = storage_->cells.size();
  const std::unique_ptr<SideStorage::Overflow> overflow = std::move(storage_->overflow);
  if (!overflow || overflow->epoch != epoch_) return;
  for (const auto [key, value] : overflow->entries) store(key, value);
}

}  // namespace spur::ir
