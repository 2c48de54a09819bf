#include "execute/refinement.hpp"

#include <algorithm>
#include <cmath>

namespace spur::execute {
namespace {

constexpr size_t kMostMismatches = 256;
// Another order of a sum or a product errs by more than a few random disturbances show.
constexpr double kMargin = 8;
// A value that noise moves by more than this share is chaotic, and no order moves it much farther.
constexpr double kChaoticShare = 0x1p-10;
constexpr double kChaoticMargin = 2;
constexpr size_t kSamplesToShowChaos = 20;

// Infinite if the two cannot be compared as numbers. Zeros of either sign are equal, and so are
// all NaNs.
double distance(Scalar scalar, Cell first, Cell second) {
  if (!first.is_defined() || !second.is_defined()) return INFINITY;
  if (first.bits == second.bits) return 0;
  if (!scalar.is_float())
    return std::abs(static_cast<double>(sign_extend(first.bits - second.bits, scalar.width)));
  const double x = to_real(first.bits, scalar.width);
  const double y = to_real(second.bits, scalar.width);
  if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y) ? 0 : INFINITY;
  return std::abs(x - y);
}

// One side may have folded what the other computes, with another last bit.
double allowance(Scalar scalar, Cell value) {
  if (!scalar.is_float()) return 0;
  const double magnitude = std::abs(to_real(value.bits, scalar.width));
  const double share = scalar.width == 16 ? 0x1p-9 : scalar.width == 32 ? 0x1p-21 : 0x1p-49;
  return std::isfinite(magnitude) ? magnitude * share : 0;
}

}  // namespace

bool Mismatch::is_loss() const { return std::isinf(distance(scalar, before, after)); }

std::vector<Mismatch> find_mismatches(HostObjects& before, HostObjects& after) {
  std::vector<Mismatch> found;
  const auto compare = [&](ResourceId id, const Object::Written& written) {
    const Cell expected = before[id].load(written.offset, written.scalar);
    if (!expected.is_defined() || found.size() == kMostMismatches) return;
    const Cell actual = after[id].load(written.offset, written.scalar);
    if (distance(written.scalar, expected, actual) > allowance(written.scalar, expected))
      found.push_back({{id, written.offset}, written.scalar, expected, actual});
  };
  for (const ResourceId id : before.touched()) {
    for (const Object::Written& written : before[id].written()) compare(id, written);
  }
  for (const ResourceId id : after.touched()) {
    for (const Object::Written& written : after[id].written()) {
      if (!before[id].is_written(written.offset)) compare(id, written);
    }
  }
  return found;
}

Stability::Stability(Machine& machine, Inputs& inputs, Launch launch)
    : machine_(machine), inputs_(inputs), launch_(std::move(launch)) {
  launch_.coverage = {};
}

void Stability::add_runs(uint32_t count, uint64_t max_steps) {
  while (runs_.size() < count && steps_ < max_steps && machine_.program().has_floats) {
    launch_.noise = mix(inputs_.generator().seed(), runs_.size()) | 1;
    const Execution& run = runs_.emplace_back(machine_.run(inputs_, launch_));
    steps_ += run.steps;
    always_ends_ = always_ends_ && !run.halt;
  }
}

bool Stability::explains(const Mismatch& mismatch) {
  const auto [spot, scalar, before, after] = mismatch;
  const double error = distance(scalar, before, after);
  double spread = 0;
  size_t samples = 0;
  for (Execution& run : runs_) {
    const double moved =
        run.halt ? INFINITY
                 : distance(scalar, before, run.resources[spot.resource].load(spot.offset, scalar));
    // Noise that loses the value, as by the root of a tiny negative, excuses only its loss.
    if (std::isinf(moved) && !std::isinf(error)) continue;
    spread = std::max(spread, moved);
    ++samples;
  }
  if (samples * 4 < runs_.size()) return true;
  const bool is_chaotic = samples >= kSamplesToShowChaos && scalar.is_float() &&
                          scalar.width > 16 &&
                          spread > kChaoticShare * std::abs(to_real(before.bits, scalar.width));
  return spread != 0 && error <= (is_chaotic ? kChaoticMargin : kMargin) * spread;
}

bool Stability::explains_with_noise(const Mismatch& mismatch, Stability& second) {
  return std::ranges::any_of(second.runs_, [&](Execution& run) {
    if (run.halt) return false;
    Mismatch noisy = mismatch;
    noisy.after = run.resources[noisy.spot.resource].load(noisy.spot.offset, noisy.scalar);
    return !noisy.is_loss() && explains(noisy);
  });
}

bool Stability::mostly_undoes(const Mismatch& mismatch) {
  const auto undoes = [&](Execution& run) {
    if (run.halt) return false;
    const Spot spot = mismatch.spot;
    const Cell value = run.resources[spot.resource].load(spot.offset, mismatch.scalar);
    return distance(mismatch.scalar, mismatch.before, value) <=
           allowance(mismatch.scalar, mismatch.before);
  };
  return 2 * std::ranges::count_if(runs_, undoes) > std::ssize(runs_);
}

}  // namespace spur::execute
