#include "edit/ssa_builder.hpp"

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {
namespace {
constexpr uint32_t kNone = Cfg::kNone;
// Most variables have so few sites that looking at each beats an index.
constexpr uint32_t kFewSites = 6;
}  // namespace

void SsaBuilder::begin(Type type) {
  if (site_of_block_.empty()) site_of_block_.resize(cfg_.size(), kNone);
  for (const Site& site : sites_) site_of_block_[Cfg::index(site.block)] = kNone;
  type_ = type;
  is_prepared_ = false;
  sites_.clear();
  followed_sites_ = 0;
  max_sites_ = kNone;
  distant_joins_.clear();
  phis_.clear();
  completed_phis_ = 0;
}

uint32_t SsaBuilder::site_at(Block block) {
  uint32_t& site = site_of_block_[Cfg::index(block)];
  if (site == kNone) {
    site = sites_.size();
    *sites_.extend(1) = {
        .block = block, .start = cfg_.preorder(block), .extent = cfg_.subtree_size(block)};
  }
  return site;
}

void SsaBuilder::define(Block block, Inst value) {
  SPUR_ASSERT(!is_prepared_);
  if (!cfg_.is_reachable(block)) return;
  const uint32_t site = site_at(block);
  sites_[site].value = value.handle();
}

void SsaBuilder::find_frontiers() {
  first_frontier_.resize(cfg_.size(), kNone);
  for (const Block join : cfg_.dominator_order()) {
    if (cfg_.predecessors(join).size() < 2) continue;
    const Block dominator = cfg_.immediate_dominator(join);
    for (const Block predecessor : cfg_.predecessors(join)) {
      for (Block at = predecessor; at && at != dominator; at = cfg_.immediate_dominator(at)) {
        uint32_t& first = first_frontier_[Cfg::index(at)];
        if (first != kNone && frontiers_[first].block == Cfg::index(join)) break;
        frontiers_.push_back({Cfg::index(join), first});
        first = frontiers_.size() - 1;
      }
    }
  }
}

void SsaBuilder::prepare() {
  is_prepared_ = true;
  if (first_frontier_.empty()) find_frontiers();
  horizon_ = kNone;
  for (const Site& site : sites_) horizon_ = std::min(horizon_, site.start);
  follow_frontiers();
  widen();
}

// The list grows as it is read, which closes it under the frontier relation.
void SsaBuilder::follow_frontiers() {
  for (; followed_sites_ < sites_.size() && sites_.size() <= max_sites_; ++followed_sites_) {
    uint32_t entry = first_frontier_[Cfg::index(sites_[followed_sites_].block)];
    for (; entry != kNone; entry = frontiers_[entry].next) {
      const Block join = cfg_.order()[frontiers_[entry].block];
      const uint32_t dominator = cfg_.preorder(cfg_.immediate_dominator(join));
      if (dominator < horizon_) {
        distant_joins_.push_back({dominator, Cfg::index(join)});
        std::push_heap(distant_joins_.begin(), distant_joins_.end());
      } else {
        const uint32_t site = site_at(join);
        sites_[site].merges = true;
      }
    }
  }
}

// Doubles the sites, so that indexing them again and again stays linear.
void SsaBuilder::widen() {
  const uint32_t wanted = 2 * sites_.size() + 4;
  while (!distant_joins_.empty() && sites_.size() < wanted) {
    std::pop_heap(distant_joins_.begin(), distant_joins_.end());
    const Join join = distant_joins_.pop();
    horizon_ = std::min(horizon_, join.dominator);
    const uint32_t site = site_at(cfg_.order()[join.block]);
    sites_[site].merges = true;
    follow_frontiers();
  }
  index_ranges();
}

// A site's dominator subtree is an interval of preorder numbers. Flattening the nested intervals
// lets a binary search find the nearest site above any block.
void SsaBuilder::index_ranges() {
  if (sites_.size() <= kFewSites) return;
  Vec<Range, 32> starts;
  for (uint32_t site = 0; site < sites_.size(); ++site)
    starts.push_back({sites_[site].start, site});
  std::ranges::sort(starts, {}, &Range::start);
  starts.push_back({kNone, kNone});

  ranges_.assign(1, {0, kNone});
  Vec<Range> open;  // Here `start` is where the interval ends.
  for (const Range next : starts) {
    while (!open.empty() && open.back().start <= next.start) {
      const uint32_t end = open.pop().start;
      ranges_.push_back({end, open.empty() ? kNone : open.back().site});
    }
    if (next.site == kNone) break;
    ranges_.push_back(next);
    open.push_back({next.start + sites_[next.site].extent, next.site});
  }
}

uint32_t SsaBuilder::nearest_site(Block block) const {
  const uint32_t place = cfg_.preorder(block);
  if (sites_.size() > kFewSites)
    return (std::ranges::upper_bound(ranges_, place, {}, &Range::start) - 1)->site;
  uint32_t nearest = kNone;
  uint32_t least_distance = kNone;
  for (uint32_t site = 0; site < sites_.size(); ++site) {
    const uint32_t distance = place - sites_[site].start;
    if (distance >= std::min(sites_[site].extent, least_distance)) continue;
    nearest = site;
    least_distance = distance;
  }
  return nearest;
}

// The nearest site, once no waiting join can stand between it and the block.
uint32_t SsaBuilder::settled_site(Block block) {
  if (!is_prepared_) prepare();
  if (!block || !cfg_.is_reachable(block)) return kNone;
  for (;; widen()) {
    const uint32_t site = nearest_site(block);
    if (distant_joins_.empty() ||
        (site != kNone && sites_[site].start > distant_joins_[0].dominator))
      return site;
  }
}

uint32_t SsaBuilder::site_for_entry(Block block, bool& is_own_phi) {
  const auto own_phi = [&] {
    const uint32_t own = cfg_.is_reachable(block) ? site_of_block_[Cfg::index(block)] : kNone;
    return own != kNone && sites_[own].merges ? own : kNone;
  };
  if (!is_prepared_) prepare();
  const uint32_t above = own_phi() == kNone ? settled_site(cfg_.immediate_dominator(block)) : kNone;
  is_own_phi = own_phi() != kNone;
  return is_own_phi ? own_phi() : above;
}

uint32_t SsaBuilder::measure(std::span<const Block> blocks, uint32_t limit) {
  const uint32_t definitions = sites_.size();
  max_sites_ = definitions + limit;
  uint32_t inputs = 0;
  Vec<Block> joins;
  const auto need_phi = [&](uint32_t site) {
    if (std::exchange(sites_[site].is_measured, true)) return;
    joins.push_back(sites_[site].block);
    inputs += cfg_.predecessors(joins.back()).size();
  };
  const auto need_value = [&](uint32_t site) {
    if (site != kNone && sites_[site].value == 0) need_phi(site);
  };
  const auto cost = [&] { return std::max(inputs, sites_.size() - definitions); };
  for (const Block block : blocks) {
    bool is_own_phi = false;
    const uint32_t site = site_for_entry(block, is_own_phi);
    is_own_phi ? need_phi(site) : need_value(site);
  }
  while (!joins.empty() && cost() <= limit) {
    for (const Block source : cfg_.predecessors(joins.pop())) need_value(settled_site(source));
  }
  return cost();
}

bool SsaBuilder::needs_phi(Block block) {
  bool is_own_phi = false;
  const uint32_t site = site_for_entry(block, is_own_phi);
  return is_own_phi || (site != kNone && sites_[site].value == 0);
}

Inst SsaBuilder::value_on_entry(Block block) {
  bool is_own_phi = false;
  const uint32_t site = site_for_entry(block, is_own_phi);
  return complete(is_own_phi ? phi_of(site) : exit_value(site));
}

Inst SsaBuilder::value_on_exit(Block block) { return complete(exit_value(settled_site(block))); }

Inst SsaBuilder::exit_value(uint32_t site) {
  if (site == kNone) return type_.module().undef(type_);
  return sites_[site].value != 0 ? type_.at(sites_[site].value) : phi_of(site);
}

Inst SsaBuilder::phi_of(uint32_t site) {
  if (sites_[site].phi == 0) {
    phis_.push_back(add_phi(sites_[site].block, type_));
    sites_[site].phi = phis_.back().handle();
  }
  return type_.at(sites_[site].phi);
}

// Fills in the phis that finding `value` called for, and those that they call for in turn.
Inst SsaBuilder::complete(Inst value) {
  OperandList inputs;
  while (completed_phis_ < phis_.size()) {
    const Phi phi = phis_[completed_phis_++];
    const std::span<const Block> sources = cfg_.predecessors(phi.block());
    inputs.clear();
    for (size_t i = sources.size(); i-- > 0;) {
      inputs.push_back(exit_value(settled_site(sources[i])));
      inputs.push_back(sources[i]);
    }
    phi.set_operands(inputs);
    if (!cfg_.has_unreachable_blocks()) continue;
    InstSet added(phi.module());
    for (const Use use : phi.block().uses()) {
      const Block source = use.user().block();
      if (use.user().as<Terminator>() && !cfg_.is_reachable(source) && added.insert(source))
        phi.add_input(phi, source);
    }
  }
  return value;
}

}  // namespace spur::ir
