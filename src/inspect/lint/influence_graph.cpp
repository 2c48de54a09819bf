#include "inspect/lint/influence_graph.hpp"

namespace spur::inspect {

using ir::Inst;

InfluenceGraph::InfluenceGraph(ir::Module& module)
    : module_(module), first_edge_(module), first_arrival_(module), may_return_(module) {}

void InfluenceGraph::add(const Influence& influence) {
  const auto& [from, to, link, place, variable] = influence;
  edges_.push_back(
      {from.handle(), to.handle(), link, place.handle(), variable.handle(), first_edge_[from]});
  first_edge_.set(from, edges_.size() - 1);
}

void InfluenceGraph::search_function(Inst start, ir::InstSet& reached) const {
  for (Vec<Inst> pending = {start}; !pending.empty();) {
    for (uint32_t at = first_edge_[pending.pop()]; at != 0; at = edges_[at].next) {
      const Inst to = module_.at(edges_[at].to);
      const bool stays = one_of(edges_[at].link, Link::Direct, Link::Read, Link::Summary);
      if (stays && reached.insert(to)) pending.push_back(to);
    }
  }
}

// A node is visited at most twice: once inside a call, and once with the freedom to return.
void InfluenceGraph::arrive(const Arrival& arrival) {
  const bool is_first = !is_divergent(arrival.node);
  const bool is_news = arrival.is_inside_call ? is_first : may_return_.insert(arrival.node);
  if (is_first) first_arrival_.set(arrival.node, arrivals_.size());
  if (is_news) arrivals_.push_back(arrival);
}

void InfluenceGraph::spread() {
  for (const Inst origin : origins_) arrive({origin, origin});
  for (uint32_t current = 1; current < arrivals_.size(); ++current) {
    const Arrival from = arrivals_[current];
    for (uint32_t at = first_edge_[from.node]; at != 0; at = edges_[at].next) {
      const Link link = edges_[at].link;
      if (from.is_inside_call && one_of(link, Link::Result, Link::Discard)) continue;
      const bool is_inside_call = one_of(link, Link::Argument, Link::Entry) ||
                                  (from.is_inside_call && link != Link::GlobalWrite);
      arrive({module_.at(edges_[at].to), from.origin, at, current, is_inside_call});
    }
  }
}

std::vector<Influence> InfluenceGraph::path_from(Inst node, size_t limit) const {
  std::vector<Influence> path;
  for (const Arrival* at = &arrivals_[arrival_at(node)]; at->edge != 0 && path.size() < limit;
       at = &arrivals_[at->previous]) {
    const Edge& edge = edges_[at->edge];
    path.push_back({module_.at(edge.from), module_.at(edge.to), edge.link, module_.at(edge.place),
                    module_.at(edge.variable)});
  }
  return path;
}

}  // namespace spur::inspect
