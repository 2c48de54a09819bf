// Renumbers the new module to agree with the old, and compares their assembly line by line. However
// well the ids were matched, the lines therefore hold both modules.
#include <algorithm>
#include <numeric>

#include "inspect/diff/id_matcher.hpp"
#include "spur/text.hpp"
#include "support/failure.hpp"
#include "text/inst_printer.hpp"

namespace spur {
namespace inspect {
namespace {

using binary::InstView;
using binary::View;

constexpr uint32_t kOpcodeColumn = 15;
constexpr uint32_t kBoundWord = 3;

View decode(std::span<const uint32_t> words, std::string_view which) {
  try {
    return View(words);
  } catch (const Failure& failure) {
    const Diagnostic& cause = failure.diagnostic;
    fail_at(cause.kind, cause.position, "in the {} module, {}", which, cause.message);
  }
}

template <typename Visit>
void for_each_id_word(const View& view, Visit&& visit) {
  for (const InstView& inst : view.instructions()) {
    for (uint32_t at = 1; at < inst.word_count(); ++at) {
      if (is_id(view.kinds(inst)[at])) visit(view.word_offset_of(inst) + at, inst.word(at));
    }
  }
}

// What has no counterpart is numbered from the old module's bound on.
std::vector<uint32_t> renumber(const Fingerprints& left, const Fingerprints& right,
                               const Matching& matching) {
  std::vector<uint32_t> ids(right.node_count());
  for_each_id_word(left.view(), [&](uint32_t, uint32_t id) {
    const Node counterpart = matching.of_left[left.node_of(id)];
    if (counterpart != kNoNode) ids[counterpart] = id;
  });

  std::vector<uint32_t> words(right.view().words().begin(), right.view().words().end());
  uint32_t& bound = words[kBoundWord] = left.view().header().bound;
  uint32_t next = bound;
  for_each_id_word(right.view(), [&](uint32_t offset, uint32_t id) {
    uint32_t& renumbered = ids[right.node_of(id)];
    // The bound may be wrong, or so large that the numbers wrap around.
    for (; renumbered == 0; bound = std::max(bound, ++next)) {
      if (next != UINT32_MAX && left.node_of(next) == kNoNode) renumbered = next;
    }
    words[offset] = renumbered;
  });
  return words;
}

std::vector<Node> module_order(const View& view) {
  std::vector<Node> order(view.instructions().size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::vector<Key> hash_declarations(const View& view, Range declarations) {
  std::vector<Key> keys;
  for (const InstView& inst : view.instructions().first(declarations.end))
    keys.push_back(std::accumulate(inst.words().begin(), inst.words().end(), kNoKey, mix));
  return keys;
}

// A block takes the place of its counterpart only if that is in the function's counterpart.
void place_function(const Fingerprints& left, const View& renumbered, Range function,
                    std::span<uint32_t> places) {
  const auto counterpart = [&](Node node) {
    return left.view().ordinal_of(renumbered.instructions()[node].result_id());
  };
  const uint32_t start = counterpart(function.first);
  if (start == 0) return;
  const Range theirs = left.function_of(start - 1);
  places[function.first] = start;
  for (Node node = function.first; node < function.end; ++node) {
    const Op op = renumbered.instructions()[node].op();
    if (op == Op::Label && counterpart(node) > start && counterpart(node) <= theirs.end)
      places[node] = counterpart(node);
    if (op == Op::FunctionEnd) places[node] = theirs.end;
  }
}

// Moves each declaration, function and block of the renumbered module to where the old one has it.
// A place is an ordinal in the old module. What is new stays behind its predecessor.
std::vector<Node> order_as_in(const Fingerprints& left, const Fingerprints& right,
                              const View& renumbered) {
  const Range declarations = right.declarations();
  std::vector<uint32_t> places(renumbered.instructions().size());
  for (Node node = 0; node < declarations.end; ++node)
    places[node] = left.view().ordinal_of(renumbered.instructions()[node].result_id());
  const std::vector<Key> ours = hash_declarations(left.view(), left.declarations());
  const std::vector<Key> theirs = hash_declarations(renumbered, declarations);
  for (const Pair same : unique_pairs({ours, theirs}, left.declarations(), declarations))
    places[same.right] = same.left + 1;
  if (!right.functions().empty()) places[declarations.end] = left.declarations().end;
  for (const Range function : right.functions()) place_function(left, renumbered, function, places);
  for (Node node = 1; node < places.size(); ++node) {
    if (places[node] == 0) places[node] = places[node - 1];
  }

  std::vector<Node> order = module_order(renumbered);
  std::ranges::stable_sort(order, {}, [&](Node node) { return places[node]; });
  return order;
}

class Listing {
 public:
  Listing(const View& view, std::span<const Node> order, const DiffOptions& options) {
    if (options.header) text_.put(*disassemble(view.words().first(binary::kHeaderWords)));
    text::InstPrinter printer(view, nullptr, false, text_);
    for (const Node node : order) {
      printer.print(view.instructions()[node], options.indent ? kOpcodeColumn : 0);
      text_.put('\n');
    }
    for (std::string_view rest = text_.view(); !rest.empty();) {
      const std::string_view line = lines_.emplace_back(rest.substr(0, rest.find('\n')));
      keys_.push_back(std::accumulate(line.begin(), line.end(), mix(0, 0), mix));
      rest.remove_prefix(line.size() + 1);
    }
  }

  Range range() const { return {0, static_cast<uint32_t>(lines_.size())}; }
  std::string_view line(uint32_t index) const { return lines_[index]; }
  std::span<const Key> keys() const { return keys_; }

 private:
  text::TextBuffer text_;
  std::vector<std::string_view> lines_;
  std::vector<Key> keys_;
};

std::vector<DiffLine> compare(const Listing& left, const Listing& right) {
  using enum DiffLine::Change;
  std::vector<DiffLine> lines;
  Pair next{0, 0};
  const auto change_up_to = [&](Pair end) {
    while (next.left < end.left) lines.push_back({Removed, std::string(left.line(next.left++))});
    while (next.right < end.right) lines.push_back({Added, std::string(right.line(next.right++))});
  };
  const Likeness equality{left.keys(), right.keys()};
  for (const Pair pair : align({&equality, 1}, left.range(), right.range())) {
    if (left.line(pair.left) != right.line(pair.right)) continue;  // Only their hashes are equal.
    change_up_to(pair);
    lines.push_back({Kept, std::string(left.line(pair.left))});
    next = {pair.left + 1, pair.right + 1};
  }
  change_up_to({left.range().end, right.range().end});
  return lines;
}

std::vector<IdMatch> list_matches(const View& left, const View& right, const Matching& matching) {
  std::vector<IdMatch> matches;
  for (const InstView& inst : left.instructions()) {
    if (inst.result_id() == 0) continue;
    const Node other = matching.of_left[left.index_of(inst)];
    matches.push_back(
        {inst.result_id(),
         other < right.instructions().size() ? right.instructions()[other].result_id() : 0,
         std::string(grammar::name(inst.op()).substr(std::string_view("Op").size()))});
  }
  std::ranges::sort(matches, {}, &IdMatch::old_id);
  return matches;
}

Diff compare(const View& old_view, const View& new_view, const DiffOptions& options) {
  Fingerprints left(old_view, options);
  Fingerprints right(new_view, options);
  const Matching matching = match_ids(left, right);
  const std::vector<uint32_t> words = renumber(left, right, matching);
  const View renumbered(words);
  const std::vector<Node> order =
      options.ignore_order ? order_as_in(left, right, renumbered) : module_order(renumbered);
  return {compare(Listing(old_view, module_order(old_view), options),
                  Listing(renumbered, order, options)),
          list_matches(old_view, new_view, matching)};
}

}  // namespace
}  // namespace inspect

Result<Diff> diff(std::span<const uint32_t> old_module, std::span<const uint32_t> new_module,
                  const DiffOptions& options) {
  return catch_failures([&] {
    const binary::View old_view = inspect::decode(old_module, "old");
    return inspect::compare(old_view, inspect::decode(new_module, "new"), options);
  });
}

}  // namespace spur
