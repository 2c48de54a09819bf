#include "reduce/round.hpp"

#include "reduce/workbench.hpp"
#include "support/failure.hpp"

namespace spur::reduction {

std::optional<Candidate> Round::advance(const binary::View& module) {
  const Finder& finder = *finders_.front();
  Workbench bench(module, options_->allow_undef);
  Opportunities opportunities;
  try {
    opportunities = finder.find(bench, options_->target_function);
    if (!apply_next_chunk(opportunities)) {
      end_turn();
      return std::nullopt;
    }
    std::optional<std::vector<uint32_t>> words = bench.finish();
    if (!words) return std::nullopt;
    return Candidate{&finder, std::move(*words)};
  } catch (Failure& failure) {
    // An invalid module can break what a kit relies on. Other chunks may still work.
    if (opportunities.empty()) end_turn();
    return Candidate{&finder, std::move(failure.diagnostic)};
  }
}

// A chunk in which nothing applies leaves the draft as it was, so the next one can use it.
bool Round::apply_next_chunk(const Opportunities& opportunities) {
  while (const std::optional<Chunks::Range> chunk = chunks_.next(opportunities.size())) {
    bool applied = false;
    for (size_t i = chunk->end; i-- > chunk->first;) {
      if (!opportunities[i]->is_applicable()) continue;
      opportunities[i]->apply();
      applied = true;
    }
    if (applied) return true;
  }
  return false;
}

void Round::end_turn() {
  stopped_short_ |= chunks_.stopped_short();
  finders_ = finders_.subspan(1);
  chunks_ = Chunks(chunks_per_sweep_);
}

}  // namespace spur::reduction
