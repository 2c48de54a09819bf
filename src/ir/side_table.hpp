// A map from instructions to small values, for the length of one step of a pass. Its storage is
// borrowed from the module and emptied by changing an epoch, so that a table per function does not
// cost the module's size each time. In a large module, one with few keys hashes them.
#pragma once

#include "ir/module.hpp"

namespace spur::ir {

class SideTableBase {
 public:
  explicit SideTableBase(Module& module)
      : module_(module),
        storage_(module.caches.free_side_storage ? module.caches.free_side_storage
                                                 : add_storage(module)) {
    module.caches.free_side_storage = storage_->next_free;
    find_cells();
    clear();
  }
  SideTableBase(const SideTableBase&) = delete;
  SideTableBase& operator=(const SideTableBase&) = delete;
  ~SideTableBase() {
    storage_->next_free = std::exchange(module_.caches.free_side_storage, storage_);
  }

  void clear() {
    epoch_ = ++storage_->epoch;
    if (epoch_ == 0) [[unlikely]]
      start_epochs_again();
  }

 protected:
  uint32_t load(Handle key) const {
    if (key >= end_) [[unlikely]]
      return storage_->overflow ? load_beyond(key) : 0;
    return cell(key).epoch == epoch_ ? cell(key).value : 0;
  }
  void store(Handle key, uint32_t value) {
    if (key >= end_) [[unlikely]]
      return store_beyond(key, value);
    cell(key).epoch = epoch_;
    cell(key).value = value;
  }

  Module& module_;

 private:
  using Cell = SideStorage::Cell;

  static SideStorage* add_storage(Module& module);
  Cell& cell(Handle key) const { return *reinterpret_cast<Cell*>(cells_ + key); }
  void find_cells() {
    cells_ = reinterpret_cast<std::byte*>(storage_->cells.data());
    end_ = handle_at(storage_->cells.size());
  }
  void start_epochs_again();
  uint32_t load_beyond(Handle key) const;
  void store_beyond(Handle key, uint32_t value);
  void grow();

  SideStorage* storage_;
  std::byte* cells_ = nullptr;
  Handle end_ = 0;
  uint16_t epoch_ = 0;
};

// T is a cursor, or an integer or enumeration of up to 32 bits. An absent key reads as null or 0.
template <typename T>
class SideTable : public SideTableBase {
 public:
  using SideTableBase::SideTableBase;

  T operator[](Inst key) const {
    if constexpr (std::is_base_of_v<Inst, T>) {
      return T(module_.at(load(key.handle())));
    } else {
      return static_cast<T>(load(key.handle()));
    }
  }
  void set(Inst key, T value) {
    if constexpr (std::is_base_of_v<Inst, T>) {
      store(key.handle(), value.handle());
    } else {
      store(key.handle(), static_cast<uint32_t>(value));
    }
  }
};

class InstSet : public SideTableBase {
 public:
  using SideTableBase::SideTableBase;

  bool contains(Inst inst) const { return load(inst.handle()) != 0; }
  // False if it was there already.
  bool insert(Inst inst) {
    if (contains(inst)) return false;
    store(inst.handle(), 1);
    return true;
  }
  void remove(Inst inst) { store(inst.handle(), 0); }
};

}  // namespace spur::ir
