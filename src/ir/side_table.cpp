#include "ir/side_table.hpp"

#include <algorithm>

namespace spur::ir {

SideStorage* SideTableBase::add_storage(Module& module) {
  return module.caches.more_side_storage.emplace_back(std::make_unique_for_overwrite<SideStorage>())
      .get();
}

void SideTableBase::start_epochs_again() {
  storage_->cells.clear();
  storage_->overflow.reset();
  find_cells();
  epoch_ = storage_->epoch = 1;
}

uint32_t SideTableBase::load_beyond(Handle key) const {
  const SideStorage::Overflow& overflow = *storage_->overflow;
  if (overflow.epoch != epoch_) return 0;
  const uint32_t ordinal = overflow.index.find(
      hash_combine(0, key), [&](uint32_t known) { return overflow.entries[known - 1].key == key; });
  return ordinal != 0 ? overflow.entries[ordinal - 1].value : 0;
}

void SideTableBase::store_beyond(Handle key, uint32_t value) {
  constexpr uint32_t kFewCells = 8192;
  constexpr uint32_t kCellsPerStore = 16;
  std::unique_ptr<SideStorage::Overflow>& overflow = storage_->overflow;
  const uint32_t cells = storage_->cells.size();
  const uint32_t missing = module_.record_count() - cells;
  if (missing < std::max(kFewCells, cells) ||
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
  const uint32_t needed = module_.record_count();
  storage_->cells.resize(needed + needed / 8 + 32);
  find_cells();
  const std::unique_ptr<SideStorage::Overflow> overflow = std::move(storage_->overflow);
  if (!overflow || overflow->epoch != epoch_) return;
  for (const auto [key, value] : overflow->entries) store(key, value);
}

}  // namespace spur::ir
