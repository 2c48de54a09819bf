#include "execute/inputs.hpp"

#include <cmath>

namespace spur::execute {
namespace {

template <typename T>
T pick(const std::vector<T>& values, uint64_t random) {
  return values.empty() ? T(1) : values[random % values.size()];
}

}  // namespace

uint64_t Generator::draw_integer(uint64_t random) const {
  const uint64_t other = mix(random, 1);
  const uint64_t near_constant = pick(dictionary_->integers, other) + mix(other, 2) % 3 - 1;
  switch (style_of(seed_)) {
    case 0: return random % 2;
    case 1: return 1 + random % 3;
    case 2: return random % 4;
    case 3: return random % 16;
    case 4: return other % 4 == 0 ? near_constant : random % 3;
    case 5: return other % 2 == 0 ? 32 + random % 224 : 1 + random % 7;
    case 6: return other % 2 == 0 ? near_constant : random % 8 - 2;
    default: return other % 8 == 0 ? random >> other / 8 % 64 : 1 + random % 4;
  }
}

double Generator::draw_real(uint64_t random) const {
  const uint64_t other = mix(random, 1);
  const double fraction = to_fraction(random);
  switch (mix(seed_, 4) % 7) {
    // Few values, so that some are equal.
    case 6: {
      constexpr double kPlain[] = {1, 0, -1, 0.5};
      return kPlain[other % (1 + mix(seed_, 7) % 4)];
    }
    case 0:
    case 1: return 0.1 + 0.9 * fraction;
    case 2: return 2 * fraction - 1;
    case 3: return other % 4 == 0 ? std::floor(3 * fraction) : 4 * fraction;
    case 4: return other % 3 == 0 ? pick(dictionary_->reals, random) : fraction;
    default:
      return std::ldexp(other % 4 == 0 ? -fraction : fraction,
                        static_cast<int>(other / 4 % 10) - 4);
  }
}

uint64_t Generator::draw(uint64_t key, Scalar scalar) const {
  const uint64_t random = mix(mix(seed_, 5), key);
  if (scalar.is_float()) return from_real(draw_real(random), scalar.width);
  return (scalar.is_integer() ? draw_integer(random) : random >> 8) & low_bits(scalar.width);
}

uint64_t Generator::draw_constant(Scalar scalar) const {
  const uint64_t random = mix(seed_, 6);
  const int step = seed_ % 2 == 0 ? 0 : seed_ % 4 == 1 ? 1 : -1;
  if (scalar.is_float())
    return from_real(pick(dictionary_->reals, random) + step / 64.0, scalar.width);
  return (pick(dictionary_->integers, random) + step) & low_bits(scalar.width);
}

Inputs::Word& Inputs::word_at(Spot spot) {
  return words_[mix(mix(0, spot.resource), spot.offset / 8)];
}

void Inputs::set(const Drawn& value) {
  bool is_new = false;
  Word* word = nullptr;
  for (uint32_t i = 0; i < value.scalar.bytes(); ++i) {
    const uint64_t offset = value.spot.offset + i;
    if (!word || offset % 8 == 0) word = &word_at({value.spot.resource, offset});
    const uint64_t mask = (uint64_t{0xFF} << offset % 8 * 8) & ~word->known;
    word->bits |= (value.bits >> i * 8) << offset % 8 * 8 & mask;
    word->known |= mask;
    is_new |= mask != 0;
  }
  if (is_new) drawn_.push_back(value);
}

uint64_t Inputs::read(Spot spot, Scalar scalar, uint64_t address_base) {
  uint64_t bits = 0;
  if (const auto found = provided_.find(spot.resource); found != provided_.end()) {
    for (uint32_t i = scalar.bytes(); i-- > 0;) {
      const bool is_inside = spot.offset + i < found->second.size();
      bits = bits << 8 | (is_inside ? std::to_integer<uint8_t>(found->second[spot.offset + i]) : 0);
    }
    return bits;
  }
  constexpr uint64_t kStepsToDraw = 16;
  unpaid_steps += kStepsToDraw;
  // Drawn by what the resource is, not by its id, which depends on what earlier runs touched.
  const auto [kind, first, second, index] = resources_[spot.resource];
  const uint64_t key = mix(mix(mix(mix(raw(kind), first), second), index), spot.offset);
  constexpr uint64_t kPlaces = 64;
  constexpr uint64_t kRoom = 4096;
  set({spot, scalar,
       scalar.kind == Scalar::Kind::Pointer
           ? address_base + (1 + mix(generator_.seed(), key) % kPlaces) * kRoom
           : generator_.draw(key, scalar)});
  const Word* word = nullptr;
  for (uint32_t i = 0; i < scalar.bytes(); ++i) {
    const uint64_t offset = spot.offset + i;
    if (!word || offset % 8 == 0) word = &word_at({spot.resource, offset});
    bits |= (word->bits >> offset % 8 * 8 & 0xFF) << i * 8;
  }
  return bits;
}

std::optional<uint64_t> Inputs::size_of(ResourceId resource) const {
  const auto found = provided_.find(resource);
  return found == provided_.end() ? std::nullopt : std::optional<uint64_t>(found->second.size());
}

ResourceId Inputs::memory_of(ResourceId resource) const {
  const auto found = aliases_.find(resource);
  return found == aliases_.end() ? resource : found->second;
}

}  // namespace spur::execute
