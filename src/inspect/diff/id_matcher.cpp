// What a name, a slot or its content identifies is pinned. The rest is put to a vote: the two
// modules are aligned, and each pair of instructions votes for the matches that would make it one
// unchanged line. The result sharpens the next alignment.
#include "inspect/diff/id_matcher.hpp"

#include <algorithm>
#include <array>

#include "semantics/effects.hpp"

namespace spur::inspect {
namespace {

using Keys = std::vector<Key> Fingerprints::*;

constexpr uint32_t kMaxRounds = 3;
// For a pair of instructions that can become equal, and for one that differs in any case.
constexpr uint32_t kFullVote = 4;
constexpr uint32_t kWeakVote = 1;
// For a pair that computes the same value. It outweighs their users: where those have turned to it
// from an instruction that is gone, it is they that changed.
constexpr uint32_t kDecisiveVote = 1 << 20;

struct Vote {
  Pair nodes;
  uint32_t weight;
};

// One vote for each pair, heaviest first.
std::vector<Vote> tally(std::vector<Vote> votes) {
  std::ranges::sort(votes, {},
                    [](Vote vote) { return uint64_t{vote.nodes.left} << 32 | vote.nodes.right; });
  std::vector<Vote> totals;
  for (const Vote vote : votes) {
    if (totals.empty() || totals.back().nodes != vote.nodes) totals.push_back({vote.nodes, 0});
    totals.back().weight += vote.weight;
  }
  std::ranges::stable_sort(totals, std::greater(), &Vote::weight);
  return totals;
}

bool are_free(const Matching& matching, Pair nodes) {
  return matching.of_left[nodes.left] == kNoNode && matching.of_right[nodes.right] == kNoNode;
}

void add_if_free(Matching& matching, Pair nodes) {
  if (!are_free(matching, nodes)) return;
  matching.of_left[nodes.left] = nodes.right;
  matching.of_right[nodes.right] = nodes.left;
}

Range all_of(const Fingerprints& side) {
  return {0, static_cast<uint32_t>(side.view().instructions().size())};
}

class IdMatcher {
 public:
  IdMatcher(Fingerprints& left, Fingerprints& right)
      : left_(left),
        right_(right),
        pins_{std::vector(left.node_count(), kNoNode), std::vector(right.node_count(), kNoNode)} {}

  Matching run() {
    for (const Keys keys : {&Fingerprints::entry_point, &Fingerprints::name, &Fingerprints::slot}) {
      for (const Pair pair : unique(keys)) add_if_free(pins_, pair);
    }
    describe(&Fingerprints::describe_data_flow, pins_);
    for (const Pair pair : unique(&Fingerprints::history)) {
      if (is_identified_by_structure(pair.left) && can_match(pair)) add_if_free(pins_, pair);
      if (left_.kind(pair.left) == NodeKind::Label) pin_block(pair);
    }
    vote_by_unique_content();

    Matching matching = pins_;
    for (uint32_t round = 0; round < kMaxRounds; ++round) {
      Matching improved = improve(matching);
      if (improved == matching) break;
      matching = std::move(improved);
    }
    return matching;
  }

 private:
  Likeness likeness(Keys keys, uint32_t weight = 1) const {
    return {left_.*keys, right_.*keys, weight};
  }
  std::vector<Pair> unique(Keys keys) const {
    return unique_pairs(likeness(keys), all_of(left_), all_of(right_));
  }
  bool can_match(Pair nodes) const {
    return are_free(pins_, nodes) && left_.kind(nodes.left) == right_.kind(nodes.right);
  }
  bool can_agree(Pair nodes) const {
    return pins_.of_left[nodes.left] == nodes.right || can_match(nodes);
  }
  bool are_local(Pair insts) const {
    return insts.left >= left_.declarations().end && insts.right >= right_.declarations().end;
  }
  Pair functions_of(Pair insts) const {
    return {left_.function_of(insts.left).first, right_.function_of(insts.right).first};
  }
  bool has_result(Node left) const { return left_.view().instructions()[left].result_id() != 0; }

  bool is_identified_by_structure(Node left) const {
    return left < left_.declarations().end && has_result(left) &&
           !one_of(left_.view().instructions()[left].op(), Op::Variable, Op::UntypedVariableKHR);
  }

  // Otherwise a block that moved would be taken for an edit of the one that stood there before.
  void pin_block(Pair labels) {
    if (!are_local(labels) || !can_agree(functions_of(labels))) return;
    for (Pair at = labels; at.left < all_of(left_).end && at.right < all_of(right_).end;
         ++at.left, ++at.right) {
      const Op op = left_.view().instructions()[at.left].op();
      if (is_terminator(op) || left_.shape[at.left] != right_.shape[at.right]) return;
      if (at == labels) continue;  // A block that only branches says too little about itself.
      add_if_free(pins_, labels);
      if (has_result(at.left)) add_if_free(pins_, at);
    }
  }

  void describe(void (Fingerprints::*step)(std::span<const Key>), const Matching& matching) {
    std::vector<Key> left(left_.node_count());
    std::vector<Key> right(right_.node_count());
    for (Node node = 0; node < left.size(); ++node) {
      if (matching.of_left[node] != kNoNode)
        left[node] = right[matching.of_left[node]] = mix(1, node);
    }
    (left_.*step)(left);
    (right_.*step)(right);
  }

  // This finds what has moved, and tells functions apart that have no names.
  void vote_by_unique_content() {
    for (const Keys keys :
         {&Fingerprints::history, &Fingerprints::recent_history, &Fingerprints::future}) {
      for (const Pair pair : unique(keys)) {
        if (has_result(pair.left)) vote(pair, kWeakVote);
        if (are_local(pair)) vote(functions_of(pair), kWeakVote);
      }
    }
    vote_by_function_order();
    standing_votes_ = tally(std::move(votes_));
  }

  void vote_by_function_order() {
    const auto of_functions = [](const Fingerprints& side, Keys keys) {
      std::vector<Key> gathered;
      for (const Range function : side.functions())
        gathered.push_back((side.*keys)[function.first]);
      return gathered;
    };
    std::vector<std::vector<Key>> storage;
    std::vector<Likeness> likenesses;
    for (const Keys keys : {&Fingerprints::opcode, &Fingerprints::name, &Fingerprints::history,
                            &Fingerprints::recent_history, &Fingerprints::future}) {
      const std::span<const Key> left = storage.emplace_back(of_functions(left_, keys));
      likenesses.push_back({left, storage.emplace_back(of_functions(right_, keys))});
    }
    const auto whole = [](const Fingerprints& side) {
      return Range{0, static_cast<uint32_t>(side.functions().size())};
    };
    for (const Pair pair : align(likenesses, whole(left_), whole(right_)))
      vote({left_.functions()[pair.left].first, right_.functions()[pair.right].first}, kWeakVote);
  }

  Matching improve(const Matching& current) {
    describe(&Fingerprints::describe_inputs, current);
    // Bodies can only be compared once it is settled which belong together.
    const Matching& functions = current == pins_ ? elect(standing_votes_) : current;
    votes_ = standing_votes_;
    vote_by_alignment(left_.declarations(), right_.declarations(), current);
    for (const Range function : left_.functions()) {
      if (const Node other = functions.of_left[function.first];
          other != kNoNode && right_.kind(other) == NodeKind::Function)
        vote_by_alignment(function, right_.function_of(other), current);
    }
    return elect(tally(std::move(votes_)));
  }

  void vote_by_alignment(Range left, Range right, const Matching& current) {
    const std::array likenesses = {
        likeness(&Fingerprints::opcode),         likeness(&Fingerprints::typed, 2),
        likeness(&Fingerprints::inputs, 6),      likeness(&Fingerprints::annotations, 2),
        likeness(&Fingerprints::recent_history), likeness(&Fingerprints::history),
        likeness(&Fingerprints::future, 2)};
    for (const Pair pair : align(likenesses, left, right)) {
      if (left_.is_ignored(pair.left) || right_.is_ignored(pair.right)) continue;
      const uint32_t weight = can_become_equal(pair) ? kFullVote : kWeakVote;
      if (has_result(pair.left))
        vote(pair, weight == kFullVote && is_same_value(pair, current) ? kDecisiveVote : weight);
      const std::span<const Node> ours = left_.operands(pair.left);
      const std::span<const Node> theirs = right_.operands(pair.right);
      if (ours.size() != theirs.size()) continue;
      for (size_t i = 0; i < ours.size(); ++i) vote({ours[i], theirs[i]}, weight);
    }
  }

  bool can_become_equal(Pair pair) const {
    return left_.shape[pair.left] == right_.shape[pair.right] && can_agree(pair) &&
           std::ranges::equal(left_.operands(pair.left), right_.operands(pair.right),
                              [&](Node left, Node right) {
                                return can_agree({left, right});
                              });
  }

  // Of a pair that can become equal.
  bool is_same_value(Pair pair, const Matching& current) const {
    const auto are_matched = [&](Node left, Node right) { return current.of_left[left] == right; };
    return left_.kind(pair.left) == NodeKind::Local &&
           (left_.history[pair.left] == right_.history[pair.right] ||
            std::ranges::equal(left_.operands(pair.left), right_.operands(pair.right),
                               are_matched));
  }

  void vote(Pair nodes, uint32_t weight) {
    if (can_match(nodes)) votes_.push_back({nodes, weight});
  }

  Matching elect(std::span<const Vote> totals) const {
    Matching matching = pins_;
    for (const Vote total : totals) add_if_free(matching, total.nodes);
    return matching;
  }

  Fingerprints& left_;
  Fingerprints& right_;
  Matching pins_;
  // Those that no alignment changes.
  std::vector<Vote> standing_votes_;
  std::vector<Vote> votes_;
};

}  // namespace

Matching match_ids(Fingerprints& left, Fingerprints& right) { return IdMatcher(left, right).run(); }

}  // namespace spur::inspect
