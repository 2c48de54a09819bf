#include "inspect/diff/fingerprints.hpp"

#include <algorithm>

#include "semantics/effects.hpp"

namespace spur::inspect {

using binary::InstView;

namespace {

constexpr uint32_t kRecentSteps = 3;

Key known_or(Key identity, Key otherwise) { return identity != kNoKey ? identity : otherwise; }

Decoration decoration_of(const InstView& inst) { return static_cast<Decoration>(inst.word(2)); }

}  // namespace

Fingerprints::Fingerprints(const binary::View& view, const DiffOptions& options)
    : view_(view), options_(options), first_operand_{0} {
  for (const InstView& inst : view.instructions()) read(inst);
  kinds_.resize(kinds_.size() + undefined_.size(), NodeKind::Undefined);
  for (std::vector<Key>* keys : {&opcode, &shape, &entry_point, &name, &slot, &annotations, &typed,
                                 &inputs, &recent_history, &history, &future})
    keys->resize(node_count());
  for (Node inst = 0; inst < inst_count(); ++inst) read_annotation(inst);
}

Node Fingerprints::node_of(uint32_t id) const {
  if (const uint32_t ordinal = view_.ordinal_of(id)) return ordinal - 1;
  const auto found = undefined_.find(id);
  return found == undefined_.end() ? kNoNode : found->second;
}

Range Fingerprints::function_of(Node inst) const {
  return *std::ranges::upper_bound(functions_, inst, {}, &Range::end);
}

bool Fingerprints::is_ignored(Node inst) const {
  using enum Decoration;
  const InstView& source = view_.instructions()[inst];
  if (source.op() != Op::Decorate) return false;
  return (options_.ignore_set_binding && one_of(decoration_of(source), DescriptorSet, Binding)) ||
         (options_.ignore_location && one_of(decoration_of(source), Location, Component, Index));
}

NodeKind Fingerprints::kind_of(Op op) const {
  if (op == Op::Function) return NodeKind::Function;
  if (op == Op::Label) return NodeKind::Label;
  if (!functions_.empty()) return NodeKind::Local;
  if (is_type(op)) return NodeKind::Type;
  const bool is_constant = effects(op).has(Effect::IsConstant, Effect::IsSpecConstant);
  return is_constant ? NodeKind::Constant : NodeKind::Global;
}

void Fingerprints::read(const InstView& inst) {
  const Node node = view_.index_of(inst);
  if (inst.op() == Op::Function) functions_.push_back({node, node});
  ++(functions_.empty() ? declarations_ : functions_.back()).end;
  kinds_.push_back(kind_of(inst.op()));

  opcode.push_back(mix(0, raw(inst.op())));
  Key literals = opcode.back();
  for (uint32_t at = 1; at < inst.word_count(); ++at) {
    const OperandKind kind = view_.kinds(inst)[at];
    const uint32_t word = inst.word(at);
    // An entry point stays the same when its interface grows.
    if (!is_id(kind) || inst.op() != Op::EntryPoint)
      literals = mix(literals, is_id(kind) ? 0 : word);
    if (!is_id(kind) || kind == OperandKind::IdResult) continue;
    if (!view_.definition(word)) undefined_.try_emplace(word, inst_count() + undefined_.size());
    operands_.push_back(node_of(word));
  }
  shape.push_back(literals);
  first_operand_.push_back(operands_.size());
}

// The keys are sums, so that the order of the annotations does not matter.
void Fingerprints::read_annotation(Node inst) {
  using enum Decoration;
  const InstView& source = view_.instructions()[inst];
  if (source.op() == Op::EntryPoint) entry_point[operands(inst)[0]] += shape[inst];
  if (!effects(source.op()).has(Effect::IsAnnotation) || is_ignored(inst)) return;
  const Node target = operands(inst)[0];
  annotations[target] += shape[inst];
  if (is_local(target) || target >= inst_count()) return;

  const InstView& definition = view_.instructions()[target];
  const uint32_t storage = definition.op() == Op::Variable ? definition.word(3) : 0;
  const Key key = mix(mix(shape[inst], opcode[target]), storage);
  if (source.op() == Op::Name && !source.string(2).empty()) name[target] += key;
  if (source.op() != Op::Decorate) return;
  if (decoration_of(source) == LinkageAttributes) name[target] += key;
  if (one_of(decoration_of(source), DescriptorSet, Binding, Location, Component, Index, BuiltIn,
             SpecId))
    slot[target] += key;
}

void Fingerprints::describe_data_flow(std::span<const Key> identities) {
  trace_history(identities);
  trace_recent_history(identities);
  trace_future();
}

// What is defined later counts only by its shape, which breaks every cycle. A label's history is
// that of its block, and a function's that of its body.
void Fingerprints::trace_history(std::span<const Key> identities) {
  history = shape;
  std::vector<Key> contents(inst_count());
  Node block = kNoNode;
  Node function = kNoNode;
  for (Node inst = 0; inst < inst_count(); ++inst) {
    Key key = mix(shape[inst], annotations[inst]);
    for (const Node operand : operands(inst))
      key = mix(key, known_or(identities[operand], history[operand]));
    history[inst] = key;
    const bool has_type = view_.instructions()[inst].type_id() != 0;
    const Node type = has_type ? operands(inst)[0] : kNoNode;
    typed[inst] = mix(shape[inst], has_type ? known_or(identities[type], history[type]) : 0);

    if (kinds_[inst] == NodeKind::Function) function = inst;
    if (kinds_[inst] == NodeKind::Label) block = inst;
    for (const Node holder : {block, function}) {
      if (holder != kNoNode) contents[holder] = mix(contents[holder], key);
    }
    if (is_terminator(view_.instructions()[inst].op())) block = kNoNode;
  }
  for (Node inst = 0; inst < inst_count(); ++inst)
    history[inst] = known_or(contents[inst], history[inst]);
}

void Fingerprints::trace_recent_history(std::span<const Key> identities) {
  recent_history = typed;
  for (uint32_t step = 0; step < kRecentSteps; ++step) {
    // Backwards, so that each sweep goes one step further.
    for (Node inst = inst_count(); inst-- > 0;) {
      Key key = typed[inst];
      if (kinds_[inst] == NodeKind::Label && inst + 1 < inst_count())
        key = mix(key, typed[inst + 1]);
      for (const Node operand : operands(inst)) {
        const Key past = is_local(operand) ? recent_history[operand] : history[operand];
        key = mix(key, known_or(identities[operand], past));
      }
      recent_history[inst] = key;
    }
  }
}

void Fingerprints::trace_future() {
  future = opcode;
  for (Node inst = inst_count(); inst-- > 0;) {
    if (is_ignored(inst)) continue;
    Key key = mix(future[inst], typed[inst]);
    for (const Node operand : operands(inst)) future[operand] += key = mix(key, 0);
  }
  for (Node inst = 0; inst < inst_count(); ++inst) {
    if (future[inst] == opcode[inst]) future[inst] = kNoKey;
  }
}

void Fingerprints::describe_inputs(std::span<const Key> identities) {
  for (Node inst = 0; inst < inst_count(); ++inst) {
    Key key = shape[inst];
    for (const Node operand : operands(inst))
      key = mix(key, known_or(identities[operand], typed[operand]));
    inputs[inst] = key;
  }
}

}  // namespace spur::inspect
