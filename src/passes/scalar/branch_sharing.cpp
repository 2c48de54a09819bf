#include "passes/scalar/branch_sharing.hpp"

#include "analysis/legality.hpp"
#include "edit/values.hpp"
#include "passes/scalar/value_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxSteps = 32;

bool can_share(Inst inst) {
  return inst.type() && !inst.has(Trait::DebugInfo) && !inst.type().has(Trait::Opaque) &&
         needs_no_guard(inst);
}

// Null if it is far, or in a loop that one of them comes after.
Block common_dominator(Block first, Block second, const Cfg& cfg) {
  Block common = first;
  for (uint32_t step = 0; !cfg.dominates(common, second); ++step) {
    if (step == kMaxSteps) return {};
    common = cfg.immediate_dominator(common);
  }
  const Block loop = cfg.loop_around(common);
  const bool stays_outside =
      common == first || !loop || (cfg.is_inside(first, loop) && cfg.is_inside(second, loop));
  return stays_outside ? common : Block();
}

}  // namespace

bool share_across_branches(Function function) {
  if (!function.entry().next()) return false;
  const Cfg& cfg = Cfg::of(function);
  if (cfg.has_cycles() && !function.module().features.is_structured()) return false;
  ValueTable values(cfg, true);
  bool changed = false;
  for (const Block block : cfg.dominator_order()) {
    for (const Inst inst : block.insts()) {
      const Inst known = can_share(inst) ? values.find_anywhere_or_add(inst) : Inst();
      const Block common = known ? common_dominator(known.block(), block, cfg) : Block();
      if (!common) continue;
      if (common != known.block()) {
        drop_promises(known);
        known.move_before(common.terminator());
      }
      inst.replace_with(known);
      changed = true;
    }
  }
  return changed;
}

}  // namespace spur::passes
