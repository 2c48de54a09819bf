// What follows from the constants: values that become known, or give way to others.
#include <algorithm>

#include "specialize/draft.hpp"
#include "support/failure.hpp"

namespace spur::specializing {

Draft::Draft(const Plan& plan)
    : plan_(plan), stand_ins_(plan.nodes.size()), flows_(plan.blocks.size()) {
  states_.append(plan.states);
  lanes_.append(plan.lanes);
}

void Draft::fix(std::span<const SpecValue> values) {
  for (const auto [spec_id, bits] : values) {
    const std::span<const Overridable> found(
        std::ranges::lower_bound(plan_.overridables, spec_id, {}, &Overridable::spec_id),
        std::ranges::upper_bound(plan_.overridables, spec_id, {}, &Overridable::spec_id));
    // The optimizer has removed those that nothing uses.
    if (found.empty() && !plan_.constants.has(spec_id))
      fail(ErrorKind::InvalidArgument, "no specialization constant has SpecId {}; {}", spec_id,
           plan_.constants.listing());
    for (const Overridable& each : found) {
      const Node& node = plan_.nodes[each.constant];
      const uint64_t own = node.op == Op::SpecConstant ? bits & low_bits(node.width) : bits != 0;
      if (has(each.constant, kFixed) && *lanes_of(each.constant) != own)
        fail(ErrorKind::InvalidArgument, "SpecId {} is given two different values", spec_id);
      *lanes_of(each.constant) = own;
      states_[each.constant] |= kFixed;
      states_[each.decoration] |= kDropped;
      settle(each.constant);
    }
  }
}

std::optional<uint64_t> Draft::splat_of(NodeId id) {
  if (!has(id, kKnown)) return std::nullopt;
  const std::span<const uint64_t> lanes(lanes_of(id), plan_.nodes[id].lanes);
  const bool is_splat = std::ranges::adjacent_find(lanes, std::not_equal_to()) == lanes.end();
  return is_splat ? std::optional(lanes[0]) : std::nullopt;
}

bool Draft::is_negative(NodeId id) {
  const Node& node = plan_.nodes[id];
  return node.is_signed && sign_extend(*lanes_of(id), node.width) < 0;
}

bool Draft::guard_allows(NodeId guarded, NodeId constant) {
  const Guard guard = plan_.nodes[guarded].guard;
  return guard == Guard::None ||
         (guard == Guard::NotNegative && has(constant, kKnown) && !is_negative(constant));
}

// For a value whose lanes are filled in. A vector stays an instruction, which is no larger than the
// constant and its parts would be.
void Draft::settle(NodeId id) {
  const Node& node = plan_.nodes[id];
  states_[id] |= kKnown;
  if (node.lanes != 1 || !guard_allows(id, id)) return;
  states_[id] |= kPlain;
  if (node.block != 0) hoisted_.push_back(id);
}

// False if the instruction has to stay. A global keeps its id, for the types that name it.
bool Draft::replace(NodeId id, NodeId value) {
  const Node& node = plan_.nodes[id];
  const bool may_stand_in =
      node.block != 0 && (has(value, kPlain) ? guard_allows(id, value) : !node.is_non_uniform);
  if (may_stand_in) {
    stand_ins_[id] = value;
    return true;
  }
  if (node.lanes == 0 || !has(value, kKnown)) return false;
  std::copy_n(lanes_of(value), node.lanes, lanes_of(id));
  settle(id);
  return has(id, kPlain);
}

void Draft::run(const Step& step) {
  const Use* operands = plan_.uses.data() + step.operands.first;
  switch (step.op) {
    case Op::Phi: return merge_inputs(step);
    case Op::LogicalAnd:
    case Op::LogicalOr: return short_circuit(step);
    case Op::CompositeExtract: return extract(step);
    case Op::SpecConstantComposite:
    case Op::CompositeConstruct:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::CopyObject: return gather(step);
    case Op::Select:
      if (const std::optional<uint64_t> condition = splat_of(resolved(operands[0].node))) {
        replace(step.node, resolved(operands[*condition != 0 ? 1 : 2].node));
        return;
      }
      [[fallthrough]];
    default: return compute(step);
  }
}

void Draft::merge_inputs(const Step& phi) {
  const BlockId block = plan_.nodes[phi.node].block;
  const std::span<const Use> operands = phi.operands.of(plan_.uses);
  NodeId only = 0;
  for (size_t i = 0; i < operands.size(); i += 2) {
    if (!has_edge(plan_.nodes[operands[i + 1].node].place, block)) continue;
    const NodeId input = resolved(operands[i].node);
    if (only != 0 && input != only) return;
    only = input;
  }
  // With one edge left the block may be joined to the one before it, so no phi can stay.
  if (!replace(phi.node, only) && flows_[block].entries == 1) states_[phi.node] |= kCopied;
}

void Draft::short_circuit(const Step& step) {
  const std::span<const Use> operands = step.operands.of(plan_.uses);
  const NodeId sides[] = {resolved(operands[0].node), resolved(operands[1].node)};
  for (const int side : {0, 1}) {
    const std::optional<uint64_t> value = splat_of(sides[side]);
    if (!value) continue;
    const bool decides = (*value != 0) == (step.op == Op::LogicalOr);
    if (replace(step.node, sides[decides ? side : 1 - side])) return;
  }
  compute(step);
}

void Draft::extract(const Step& step) {
  const Use operand = plan_.uses[step.operands.first];
  NodeId at = resolved(operand.node);
  for (const uint32_t index : plan_.words_of(step.node).subspan(operand.word + 1)) {
    const Node& composite = plan_.nodes[at];
    if (one_of(composite.op, Op::ConstantComposite, Op::SpecConstantComposite) &&
        index < composite.uses.count - 1) {
      at = plan_.uses[composite.uses.first + 1 + index].node;
      continue;
    }
    if (has(at, kKnown) && index < composite.lanes && plan_.nodes[step.node].lanes == 1) {
      *lanes_of(step.node) = lanes_of(at)[index];
      settle(step.node);
    }
    return;
  }
  replace(step.node, at);
}

// The instructions that only move lanes.
void Draft::gather(const Step& step) {
  const Node& node = plan_.nodes[step.node];
  const std::span<const Use> operands = step.operands.of(plan_.uses);
  const auto all_have = [&](State state) {
    return std::ranges::all_of(operands, [&](Use use) { return has(resolved(use.node), state); });
  };
  if (step.op == Op::SpecConstantComposite && node.guard == Guard::None && all_have(kPlain))
    states_[step.node] |= kPlain;
  if (node.lanes == 0 || !all_have(kKnown)) return;

  Vec<uint64_t, 2 * kMaxLanes> sources;
  for (const Use use : operands) {
    const NodeId source = resolved(use.node);
    sources.append({lanes_of(source), plan_.nodes[source].lanes});
  }
  const std::span<const uint32_t> literals =
      plan_.words_of(step.node).subspan(operands.back().word + 1);
  for (uint32_t lane = 0; lane < node.lanes; ++lane) {
    uint32_t from = lane;
    if (step.op == Op::VectorShuffle) from = literals[lane];
    if (step.op == Op::CompositeInsert)
      from = literals.empty() ? lane : lane == literals[0] ? 0 : lane + 1;
    if (from >= sources.size()) return;
    lanes_of(step.node)[lane] = sources[from];
  }
  settle(step.node);
}

void Draft::compute(const Step& step) {
  const Node& node = plan_.nodes[step.node];
  const std::span<const Use> operands = step.operands.of(plan_.uses);
  if (node.lanes == 0 || operands.size() > kMaxOperands ||
      !std::ranges::all_of(operands, [&](Use use) { return has(resolved(use.node), kKnown); }))
    return;
  Vec<Numbers, kMaxOperands> arguments;
  for (const Use use : operands) {
    const NodeId source = resolved(use.node);
    const Node& described = plan_.nodes[source];
    Numbers& argument = *arguments.extend(1) = {{described.width, described.lanes}};
    std::copy_n(lanes_of(source), described.lanes, argument.lanes);
  }
  const Outcome<Numbers> result = evaluate(step.op, {node.width, node.lanes}, arguments, step.mode);
  if (!result) return;
  std::copy_n(result->lanes, node.lanes, lanes_of(step.node));
  settle(step.node);
}

}  // namespace spur::specializing
