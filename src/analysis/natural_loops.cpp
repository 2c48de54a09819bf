#include "analysis/natural_loops.hpp"

#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

// These bound the work on one loop.
constexpr uint32_t kMaxBlocks = 1024;
constexpr uint32_t kMaxExitGuesses = 4;

class Finder {
 public:
  explicit Finder(const Cfg& cfg)
      : cfg_(cfg), innermost_(cfg.function().module()), inside_(cfg.function().module()) {}

  std::vector<NaturalLoop> run() {
    for (const Block block : cfg_.order()) {
      if (cfg_.has_back_edge(block) && !add_loop_at(block)) spoil_loops_around(block);
    }
    std::vector<NaturalLoop> loops;
    for (const Found& found : found_) {
      if (!found.is_spoiled) loops.push_back(found.loop);
    }
    return loops;
  }

 private:
  struct Found {
    NaturalLoop loop;
    uint32_t outer;  // Like innermost_.
    bool is_spoiled = false;
  };

  bool add_loop_at(Block header) {
    const std::span<const Block> sources = cfg_.predecessors(header);
    const Block latch = sources.front();
    if (sources.size() < 2 || Cfg::is_back_edge(sources[1], header) ||
        !cfg_.dominates(header, latch) || header.terminator().is_switch())
      return false;
    Block exit = first_exit(header, latch);
    for (uint32_t guess = 0; exit && guess < kMaxExitGuesses; ++guess) {
      const Block escape = collect_region(header, exit);
      if (!escape) return accept({header, latch, exit});
      exit = escape;
    }
    return false;
  }

  // Of the cycle itself, which a block that only breaks is not part of.
  Block first_exit(Block header, Block latch) {
    start_region(header);
    enter(latch);
    for (uint32_t i = 1; i < region_.size(); ++i) {
      if (region_.size() > kMaxBlocks) return {};
      for (const Block source : cfg_.predecessors(region_[i])) enter(source);
    }
    Block source;
    Block exit;
    for (const Block block : region_) {
      block.terminator().for_each_successor([&](Block target) {
        if (inside_.contains(target) || (source && Cfg::index(source) <= Cfg::index(block))) return;
        source = block;
        exit = target;
      });
    }
    return exit;
  }

  // Takes all that `header` leads to short of `exit`. Returns the first of those blocks that can
  // also be reached from elsewhere, which is the next guess at the exit; null if there is none.
  Block collect_region(Block header, Block exit) {
    start_region(header);
    Block escape;
    const auto escapes_at = [&](Block block) {
      if (!escape || Cfg::index(block) < Cfg::index(escape)) escape = block;
    };
    const uint32_t outer = innermost_[header];
    for (uint32_t i = 0; i < region_.size(); ++i) {
      region_[i].terminator().for_each_successor([&](Block target) {
        if (target == exit) return;
        const bool stays = cfg_.dominates(header, target) && innermost_[target] == outer;
        stays&& region_.size() < kMaxBlocks ? enter(target) : escapes_at(target);
      });
    }
    for (const Block block : std::span(region_).subspan(1)) {
      for (const Block source : cfg_.predecessors(block)) {
        if (!inside_.contains(source)) escapes_at(block);
      }
    }
    return escape;
  }

  bool accept(NaturalLoop loop) {
    const uint32_t outer = innermost_[loop.header];
    if (!inside_.contains(loop.latch) || Cfg::is_back_edge(loop.header, loop.exit) ||
        innermost_[loop.exit] != outer)
      return false;
    for (const Block block : region_) {
      bool leaves = false;
      block.terminator().for_each_successor([&](Block target) { leaves |= target == loop.exit; });
      if (leaves) loop.exiting.push_back(block);
    }
    if (loop.exiting.empty()) return false;
    found_.push_back({std::move(loop), outer});
    for (const Block block : region_) innermost_.set(block, found_.size());
    return true;
  }

  void spoil_loops_around(Block block) {
    for (uint32_t at = innermost_[block]; at != 0 && !found_[at - 1].is_spoiled;
         at = found_[at - 1].outer)
      found_[at - 1].is_spoiled = true;
  }

  void start_region(Block header) {
    inside_.clear();
    region_.clear();
    enter(header);
  }
  void enter(Block block) {
    if (inside_.insert(block)) region_.push_back(block);
  }

  const Cfg& cfg_;
  std::vector<Found> found_;
  SideTable<uint32_t> innermost_;  // One more than its index in found_.
  InstSet inside_;
  Vec<Block> region_;
};

}  // namespace

std::vector<NaturalLoop> find_natural_loops(const Cfg& cfg) { return Finder(cfg).run(); }

}  // namespace spur::ir
