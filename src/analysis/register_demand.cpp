#include "analysis/register_demand.hpp"

#include <algorithm>

#include "analysis/memory.hpp"

namespace spur::ir {
namespace {

// An aggregate is seldom needed whole.
constexpr uint32_t kRegistersOfAggregate = 16;
constexpr uint32_t kMaxLoopsLeft = 8;

// The last block through which a value must last, if `user` is to see it in every trip.
uint32_t last_block_needing(Inst value, Block user, const Cfg& cfg) {
  uint32_t last = 0;
  Block loop = cfg.loop_around(user);
  for (uint32_t left = 0; left < kMaxLoopsLeft && loop && !cfg.is_inside(value.block(), loop);
       ++left, loop = cfg.loop(loop))
    last = Cfg::index(loop) + static_cast<uint32_t>(cfg.construct_blocks(loop).size()) - 1;
  return last;
}

}  // namespace

uint32_t RegisterDemand::count_registers(Inst value) const {
  const Type type = value.type();
  if (type.lane_type().is_bool() || type.has(Trait::Opaque) || value.is(Op::Variable)) return 0;
  bool is_uniform =
      value.is(Op::Load)
          ? is_read_only_load(value) &&
                Load(value).pointer().type().storage() != StorageClass::Input
          : effects(value.op()).is_pure() && !value.is(Op::Phi) &&
                !(type.lane_type().is_float() && effects(value.op()).has(Effect::Lanewise));
  if (is_uniform) value.for_each_id([&](Inst operand) { is_uniform &= registers_[operand] == 0; });
  if (is_uniform) return 0;
  if (type.is_pointer()) return 1;
  const uint32_t width = type.lane_type().width();
  return width == 0 ? kRegistersOfAggregate : std::min(type.lanes(), 16U) * (width > 32 ? 2 : 1);
}

RegisterDemand::RegisterDemand(const Cfg& cfg) : cfg_(cfg), registers_(cfg.function().module()) {
  for (const Block block : cfg.order()) {
    for (const Inst inst : block.insts()) {
      if (inst.type() && !inst.has(Trait::DebugInfo)) registers_.set(inst, count_registers(inst));
    }
  }
}

uint32_t RegisterDemand::headroom(Block loop_header, uint32_t floor) {
  if (peaks_.empty()) find_peaks();
  return std::max(peak_, floor) - peaks_[Cfg::index(loop_header)];
}

void RegisterDemand::find_peaks() {
  peaks_.resize(cfg_.size());
  SideTable<uint32_t> position(cfg_.function().module());
  Vec<uint32_t, 32> block_ends;
  uint32_t count = 0;
  for (const Block block : cfg_.order()) {
    for (const Inst inst : block.insts()) {
      if (!inst.has(Trait::DebugInfo)) position.set(inst, ++count);
    }
    block_ends.push_back(count);
  }

  Vec<uint32_t, 256> freed_at(count + 1, 0);
  uint32_t alive = 0;
  for (const Block block : cfg_.order()) {
    uint32_t& peak = peaks_[Cfg::index(block)];
    for (const Inst inst : block.insts()) {
      if (inst.has(Trait::DebugInfo)) continue;
      alive -= freed_at[position[inst]];
      if (of(inst) == 0) continue;
      uint32_t end = 0;
      for (const Use use : inst.uses()) {
        const auto phi = use.user().as<Phi>();
        const Inst user = phi ? phi.predecessor(Phi::input_of(use)).last() : use.user();
        if (position[user] == 0) continue;
        const uint32_t last = last_block_needing(inst, user.block(), cfg_);
        end = std::max({end, position[user], last != 0 ? block_ends[last] : 0});
      }
      if (end <= position[inst]) continue;
      alive += of(inst);
      freed_at[end] += of(inst);
      peak = std::max(peak, alive);
    }
    peak = std::max(peak, alive);
  }
  for (uint32_t index = cfg_.size(); index-- > 0;) {
    const Block loop = cfg_.loop(cfg_.order()[index]);
    uint32_t& outer = loop ? peaks_[Cfg::index(loop)] : peak_;
    outer = std::max(outer, peaks_[index]);
  }
}

}  // namespace spur::ir
