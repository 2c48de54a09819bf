// Finds what a variant still needs, and copies it out.
#include <algorithm>

#include "specialize/draft.hpp"
#include "specialize/steps.hpp"

namespace spur::specializing {
namespace {

uint32_t first_word(Op op, size_t count) { return static_cast<uint32_t>(count) << 16 | raw(op); }

}  // namespace

template <typename Mark>
void Draft::mark_inputs(NodeId id, Mark&& mark) {
  const Node& node = plan_.nodes[id];
  const std::span<const Use> uses = node.uses.of(plan_.uses);
  if (has(id, kVerbatim)) {
    for (const Use use : uses) mark(use.node);
  } else if (has(id, kPlain) && node.may_vary && node.lanes == 1) {
    mark(uses[0].node);
    // The decorations of an operation do not suit a constant.
    if (node.block != 0) return;
  } else if (node.op == Op::Phi) {
    mark(uses[0].node);
    for (size_t i = 1; i < uses.size(); i += 2) {
      if (has_edge(plan_.nodes[uses[i + 1].node].place, node.block)) mark(resolved(uses[i].node));
    }
  } else if (!has(id, kDecided) || (node.op == Op::Switch && !ends_in_jump(node.block))) {
    for (const Use use : uses) mark(resolved(use.node));
  }
  for (const NodeId follower : node.followers.of(plan_.followers)) {
    if (is_reached(follower)) mark(follower);
  }
}

// Backwards, nearly every node is met after all its users.
void Draft::mark_live() {
  uint8_t* const states = states_.data();
  for (const NodeId root : plan_.roots) states[root] |= is_reached(root) ? kWanted : 0;
  Vec<NodeId, 64> passed_over;
  for (NodeId cursor = states_.size(); --cursor != 0;) {
    if (!is_live(cursor)) continue;
    const auto mark = [&](NodeId id) {
      if (id > cursor && (states[id] & (kWanted | kDropped)) == 0) passed_over.push_back(id);
      states[id] |= kWanted;
    };
    for (NodeId id = cursor; id != 0; id = passed_over.empty() ? 0 : passed_over.pop())
      mark_inputs(id, mark);
  }
}

// True if only the validator can tell whether they are met.
bool Draft::check_demands() {
  bool needs_validation = false;
  for (const auto [kind, user, value] : plan_.demands) {
    if (!is_live(user) || !has(value, kKnown)) continue;
    if (kind == Demand::Kind::Validation) {
      needs_validation = true;
    } else if (*lanes_of(value) == 0 || is_negative(value)) {
      fail_for_values(fmt::format(
          "{} would be {}",
          kind == Demand::Kind::ArrayLength ? "an array's length" : "a workgroup's size",
          sign_extend(*lanes_of(value), plan_.nodes[value].width)));
    }
  }
  return needs_validation;
}

std::vector<uint32_t> Draft::write() {
  mark_live();
  const bool needs_validation = check_demands();
  // A wide constant, a continue target's stub, and a loop's phi may each be longer than before.
  Vec<uint32_t, 2048> words;
  out_ = words.extend(plan_.words.size() + plan_.nodes.size());
  out_ = std::copy_n(plan_.words.begin(), binary::kHeaderWords, out_);
  put_nodes(1, plan_.first_function);
  for (const NodeId id : hoisted_) {
    if (is_live(id)) put_constant(id);
    states_[id] |= kDropped;
  }
  put_nodes(plan_.first_function, states_.size());
  std::vector<uint32_t> module(words.begin(), out_);
  if (needs_validation) {
    const std::vector<ValidationError> errors = validate(module, plan_.env, plan_.validation);
    if (!errors.empty()) fail_for_values(to_diagnostic(errors[0]).message);
  }
  return module;
}

void Draft::put(Op op, std::initializer_list<uint32_t> operands) {
  *out_++ = first_word(op, operands.size() + 1);
  for (const uint32_t word : operands) *out_++ = word;
}

void Draft::put_nodes(NodeId first, NodeId end) {
  const auto is_copied = [&](NodeId id) {
    return (states_.data()[id] & (kWanted | kDropped | kVerbatim)) == (kWanted | kVerbatim);
  };
  for (NodeId id = first; id < end; ++id) {
    if (!is_live(id)) continue;
    if (!is_copied(id)) {
      put_node(id);
      continue;
    }
    const uint32_t* const from = plan_.words_of(id).data();
    while (id + 1 < end && is_copied(id + 1)) ++id;
    const std::span<const uint32_t> last = plan_.words_of(id);
    out_ = std::copy(from, last.data() + last.size(), out_);
  }
}

void Draft::put_node(NodeId id) {
  const Node& node = plan_.nodes[id];
  if (node.op == Op::Phi) return put_phi(id);
  if (node.op == Op::EntryPoint) return put_entry_point(id);
  if (has(id, kPlain | kFixed) && node.may_vary && node.lanes == 1) return put_constant(id);
  if (has(id, kDecided)) return put_decided_branch(id);

  uint32_t* const start = out_;
  const uint32_t* const words = plan_.words.data() + node.first_word;
  out_ = std::copy_n(words, node.word_count, out_);
  if (node.op == Op::Label) return put_stub(node.place);
  if (node.op == Op::SpecConstantComposite && has(id, kPlain))
    *start = first_word(Op::ConstantComposite, node.word_count);
  for (const Use use : node.uses.of(plan_.uses)) {
    if (const NodeId stand_in = stand_ins_[use.node]) start[use.word] = id_of(stand_in);
  }
}

// One that was fixed, but may not be plain, is a specialization constant that has no SpecId.
void Draft::put_constant(NodeId id) {
  const Node& node = plan_.nodes[id];
  const uint32_t type = plan_.words_of(id)[1];
  const bool is_plain = has(id, kPlain);
  const uint64_t bits = node.is_signed ? sign_extend(*lanes_of(id), node.width) : *lanes_of(id);
  if (plan_.nodes[plan_.node_of_id[type]].op == Op::TypeBool) {
    const Op yes = is_plain ? Op::ConstantTrue : Op::SpecConstantTrue;
    const Op no = is_plain ? Op::ConstantFalse : Op::SpecConstantFalse;
    return put(bits != 0 ? yes : no, {type, id_of(id)});
  }
  const Op op = is_plain ? Op::Constant : Op::SpecConstant;
  const auto low = static_cast<uint32_t>(bits);
  if (node.width <= 32) return put(op, {type, id_of(id), low});
  put(op, {type, id_of(id), low, static_cast<uint32_t>(bits >> 32)});
}

void Draft::put_phi(NodeId id) {
  const Node& node = plan_.nodes[id];
  const std::span<const Use> uses = node.uses.of(plan_.uses);
  uint32_t* const start = out_;
  out_ = std::copy_n(plan_.words_of(id).begin(), 3, out_);
  for (size_t i = 1; i < uses.size(); i += 2) {
    const BlockId from = plan_.nodes[uses[i + 1].node].place;
    if (!has_edge(from, node.block)) continue;
    *out_++ = id_of(resolved(uses[i].node));
    if (!has(id, kCopied)) *out_++ = label_of(flows_[from].head);
  }
  const BlockId continue_target = plan_.blocks[node.block].continue_target;
  if (continue_target != 0 && flows_[continue_target].fate == Fate::Stub) {
    *out_++ = id_of(id);
    *out_++ = label_of(continue_target);
  }
  *start = first_word(has(id, kCopied) ? Op::CopyObject : Op::Phi, out_ - start);
}

void Draft::put_decided_branch(NodeId id) {
  const Node& node = plan_.nodes[id];
  const uint32_t target = label_of(flows_[node.block].taken);
  if (node.op != Op::Switch || ends_in_jump(node.block)) return put(Op::Branch, {target});
  put(Op::Switch, {id_of(resolved(plan_.uses[node.uses.first].node)), target});
}

void Draft::put_stub(BlockId id) {
  const BlockId loop = plan_.blocks[id].continued_loop;
  if (loop == 0) return put(Op::Unreachable, {});
  put(Op::Branch, {label_of(loop)});
}

void Draft::put_entry_point(NodeId id) {
  const std::span<const uint32_t> words = plan_.words_of(id);
  const uint32_t first_listed = plan_.nodes[id].place;
  uint32_t* const start = out_;
  out_ = std::copy_n(words.begin(), first_listed, out_);
  for (const uint32_t listed : words.subspan(first_listed)) {
    if (is_live(plan_.node_of_id[listed])) *out_++ = listed;
  }
  *start = first_word(Op::EntryPoint, out_ - start);
}

}  // namespace spur::specializing
