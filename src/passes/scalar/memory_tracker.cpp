#include "passes/scalar/memory_tracker.hpp"

#include "analysis/memory.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kSharedClass = 0;
// How many stores one access looks back over.
constexpr uint32_t kReach = 12;

}  // namespace

MemoryTracker::MemoryTracker(const Cfg& cfg)
    : cfg_(cfg), module_(cfg.function().module()), class_of_root_(module_) {
  versions_.push_back({});
  if (cfg.size() == 1) return;
  at_exit_.extend(cfg.size());
  was_visited_.resize(cfg.size());
}

uint32_t MemoryTracker::add_version(Handle store, uint32_t previous) {
  versions_.push_back({store, previous});
  return versions_.size() - 1;
}

void MemoryTracker::forget_everything() { current_.fill(add_version(0, 0)); }

void MemoryTracker::enter(Block block) {
  if (cfg_.has_back_edge(block)) {
    forget_everything();
    return;
  }
  bool is_first = true;
  uint32_t mixed = 0;
  for (const Block predecessor : cfg_.predecessors(block)) {
    if (!was_visited_[Cfg::index(predecessor)]) continue;
    const State& incoming = at_exit_[Cfg::index(predecessor)];
    if (is_first) current_ = incoming;
    is_first = false;
    for (uint32_t i = 0; i < kClasses; ++i) {
      if (current_[i] == incoming[i]) continue;
      if (mixed == 0) mixed = add_version(0, 0);
      current_[i] = mixed;
    }
  }
}

void MemoryTracker::leave(Block block) {
  if (cfg_.size() == 1) return;
  at_exit_[Cfg::index(block)] = current_;
  was_visited_[Cfg::index(block)] = true;
}

// Classes are dealt out in order of appearance, so that debug information cannot shift them.
uint32_t MemoryTracker::class_of(Inst root) {
  if (const uint32_t known = class_of_root_[root]) return known - 1;
  const Sharing sharing = sharing_of(root);
  uint32_t found = sharing == Sharing::ReadOnly ? kReadOnly : kSharedClass;
  if (sharing == Sharing::Private) found = 1 + private_roots_++ % (kClasses - 1);
  class_of_root_.set(root, found + 1);
  return found;
}

// A pointer that may lead into any class.
bool MemoryTracker::is_unknown_local(Inst root) const {
  if (root.is(Op::Variable)) return false;
  return !root.type().is_pointer() || may_be_private(root.type().storage());
}

MemoryTracker::Read MemoryTracker::look_up(Load load) {
  if (!is_plain_access(load)) return {};
  const Inst pointer = load.pointer();
  const Inst root = root_of(pointer);
  const uint32_t memory_class = class_of(root);
  if (memory_class == kReadOnly) return {.is_tracked = true};
  // An input that is not read-only changes without a store.
  if (is_coherent(pointer) ||
      (root.type().is_pointer() && root.type().storage() == StorageClass::Input))
    return {};
  if (is_unknown_local(root)) {
    // Only the newest write of all is known to be the last that could matter.
    uint32_t newest = 0;
    for (const uint32_t version : current_) newest = version > newest ? version : newest;
    const Store store(module_.at(versions_[newest].store));
    const bool is_hit = store && !store.is_erased() && store.pointer() == pointer;
    return {true, is_hit ? store.value() : Inst(), newest};
  }
  uint32_t version = current_[memory_class];
  for (uint32_t step = 0; step < kReach && versions_[version].store != 0; ++step) {
    const Store store(module_.at(versions_[version].store));
    if (!store.is_erased()) {
      if (store.pointer() == pointer) return {true, store.value(), version};
      if (may_alias(store.pointer(), pointer)) break;
    }
    version = versions_[version].previous;
  }
  return {true, {}, version};
}

void MemoryTracker::note_read(Inst inst) {
  const Inst root = inst.is(Op::Load) ? root_of(Load(inst).pointer()) : Inst();
  if (!root || is_unknown_local(root)) {
    if (!root || class_of(root) != kReadOnly) last_read_ = current_;
  } else if (const uint32_t memory_class = class_of(root); memory_class != kReadOnly) {
    last_read_[memory_class] = current_[memory_class];
  }
}

Store MemoryTracker::note_store(Store store) {
  const Inst root = root_of(store.pointer());
  const uint32_t memory_class = class_of(root);
  if (!is_plain_access(store) || memory_class == kReadOnly || is_coherent(store.pointer())) {
    forget_everything();
    return {};
  }
  if (is_unknown_local(root)) {
    forget_everything();
    current_[kSharedClass] = add_version(store.handle(), current_[kSharedClass]);
    last_read_ = current_;
    return {};
  }
  uint32_t version = current_[memory_class];
  current_[memory_class] = add_version(store.handle(), version);
  for (uint32_t step = 0; step < kReach && version > last_read_[memory_class]; ++step) {
    const Store earlier(module_.at(versions_[version].store));
    if (!earlier || earlier.block() != store.block()) break;
    if (!earlier.is_erased() && earlier.pointer() == store.pointer() &&
        earlier.value().type() == store.value().type())
      return earlier;
    version = versions_[version].previous;
  }
  return {};
}

}  // namespace spur::passes
