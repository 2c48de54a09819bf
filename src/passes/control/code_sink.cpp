#include "passes/control/code_sink.hpp"

#include "analysis/cfg.hpp"
#include "analysis/memory.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Bounds the walks in the dominator tree, so that the pass stays linear.
constexpr uint32_t kMaxDistance = 64;

bool is_sinkable(Inst inst) {
  if (inst.as<AccessChain>()) return true;
  return is_read_only_load(inst) && !inst.type().has(Trait::Opaque);
}

// The lowest block that dominates every use and runs no more often than `inst` does; may be null.
Block lowest_place(Inst inst, const Cfg& cfg) {
  Block place;
  uint32_t steps = 0;
  for (const Use use : inst.uses()) {
    const auto phi = use.user().as<Phi>();
    const Block user = phi ? phi.predecessor(Phi::input_of(use)) : use.user().block();
    if (!cfg.is_reachable(user)) return {};
    if (!place) place = user;
    while (!cfg.dominates(place, user)) {
      if (++steps > kMaxDistance) return {};
      place = cfg.immediate_dominator(place);
    }
  }
  const Block loop = cfg.loop_around(inst.block());
  for (; place && cfg.loop_around(place) != loop; place = cfg.immediate_dominator(place)) {
    if (++steps > kMaxDistance) return {};
  }
  return place;
}

}  // namespace

bool sink_code(Function function) {
  const Cfg& cfg = Cfg::of(function);
  if (cfg.has_cycles() && !function.module().features.is_structured()) return false;
  bool changed = false;
  // Users first, so that a chain can follow its load.
  for (size_t i = cfg.dominator_order().size(); i-- > 0;) {
    const Block block = cfg.dominator_order()[i];
    for (Inst inst = block.last(), previous; inst; inst = previous) {
      previous = inst.previous();
      const Block place = is_sinkable(inst) ? lowest_place(inst, cfg) : Block();
      if (!place || place == block || !cfg.dominates(block, place)) continue;
      inst.move_before(place.first_ordinary());
      for (const Use use : inst.debug_uses()) {
        if (!cfg.dominates(place, use.user().block())) use.user().erase();
      }
      changed = true;
    }
  }
  return changed;
}

}  // namespace spur::passes
