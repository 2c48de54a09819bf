// What a run finds in its resources. A value is drawn when it is first read, to suit the type that
// reads it, and kept, so that a huge buffer costs nothing and a second run sees the same bytes.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "execute/resources.hpp"

namespace spur::execute {

// The numbers that a module mentions, which its branches are likely to test for.
struct Dictionary {
  std::vector<uint64_t> integers;
  std::vector<double> reals;
};

// Each seed prefers its own ranges, since no one range suits both indexes and thresholds.
class Generator {
 public:
  Generator(uint64_t seed, const Dictionary& dictionary) : seed_(seed), dictionary_(&dictionary) {}

  // Which range of integers a seed prefers. They bound loops, so this decides how long it runs.
  static constexpr uint32_t kStyles = 8;
  static uint32_t style_of(uint64_t seed) { return mix(seed, 3) % kStyles; }

  uint64_t seed() const { return seed_; }
  // For anything but a pointer. The same `key` gives the same value.
  uint64_t draw(uint64_t key, Scalar scalar) const;

  // One of the dictionary's numbers, or next to one.
  uint64_t draw_constant(Scalar scalar) const;

 private:
  uint64_t draw_integer(uint64_t random) const;
  double draw_real(uint64_t random) const;

  uint64_t seed_;
  const Dictionary* dictionary_;
};

struct Drawn {
  Spot spot;
  Scalar scalar;
  uint64_t bits;
};

class Inputs {
 public:
  Inputs(Resources& resources, Generator generator)
      : resources_(resources), generator_(generator) {}

  Resources& resources() const { return resources_; }
  const Generator& generator() const { return generator_; }

  // `is_address` asks for a pointer's value; `base` is where such addresses begin.
  uint64_t read(Spot spot, Scalar scalar, uint64_t address_base = 0);
  // Fixes the bytes that have no value yet.
  void set(const Drawn& value);
  // In the order in which they were first read or set.
  std::span<const Drawn> drawn() const { return drawn_; }

  // Gives a resource its whole contents, and so a size. `bytes` must outlive the inputs.
  void provide(ResourceId resource, std::span<const std::byte> bytes) {
    provided_[resource] = bytes;
  }
  std::optional<uint64_t> size_of(ResourceId resource) const;
  // Makes `alias` another name for the memory of `resource`.
  void alias(ResourceId alias, ResourceId resource) { aliases_[alias] = resource; }
  ResourceId memory_of(ResourceId resource) const;

  // The buffers that are decorated Aliased are all one.
  bool overlaps_aliased = false;
  // A descriptor that was not provided is an error, instead of being drawn.
  bool needs_bindings = false;
  // What drawing values and making pages has cost, in steps, since a run last paid for it.
  uint64_t unpaid_steps = 0;

 private:
  struct Word {
    uint64_t bits = 0;
    uint64_t known = 0;
  };

  Word& word_at(Spot spot);

  Resources& resources_;
  Generator generator_;
  std::unordered_map<uint64_t, Word> words_;
  std::vector<Drawn> drawn_;
  std::unordered_map<ResourceId, std::span<const std::byte>> provided_;
  std::unordered_map<ResourceId, ResourceId> aliases_;
};

}  // namespace spur::execute
