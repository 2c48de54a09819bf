#include "passes/memory/element_formula.hpp"

#include <algorithm>

#include "edit/values.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool differs_only_in_ids(Inst first, Inst other) {
  if (!only_reshapes(other) || other.op() != first.op() || other.type() != first.type() ||
      other.operand_count() != first.operand_count() ||
      other.has(Trait::RelaxedPrecision) != first.has(Trait::RelaxedPrecision))
    return false;
  for (uint32_t i = 0; i < first.operand_count(); ++i) {
    if (first.is_id(i) ? first.operand(i).type() != other.operand(i).type()
                       : first.word(i) != other.word(i))
      return false;
  }
  return true;
}

bool lists_members(Inst value) {
  return value.is(Op::CompositeConstruct) && !value.type().is_vector() &&
         value.operand_count() == value.type().element_count();
}

// The literals of an OpCompositeExtract for the leading indexes that can be such.
OperandList fixed_path(Type type, std::span<const Inst> indexes) {
  OperandList path;
  for (const Inst index : indexes) {
    const uint32_t known = index_value(index).value_or(UINT32_MAX);
    if (known >= type.element_count()) break;
    path.push_back(literal(known));
    type = type.element(known);
  }
  return path;
}

}  // namespace

bool only_reshapes(Inst inst) {
  return inst.is(Op::CompositeConstruct, Op::CompositeExtract, Op::CompositeInsert,
                 Op::VectorShuffle, Op::Transpose, Op::CopyObject, Op::CopyLogical, Op::Bitcast,
                 Op::INotEqual, Op::UConvert, Op::SConvert) &&
         !inst.is_decorated_beyond_precision();
}

std::optional<ElementFormula> ElementFormula::of(const Version& version, Type type,
                                                 OriginalReader& reader, uint32_t& budget) {
  if (!type.is_array() || type.has(Trait::Opaque, Trait::LogicalPointer)) return std::nullopt;
  ElementFormula formula(version, reader, budget);
  formula.root_ = formula.describe_fills({version.fills}, type, 0, false);
  for (const VersionRead& read : version.reads) {
    if (!formula.note_read(read)) return std::nullopt;
  }
  for (const Source& source : formula.sources_) {
    if (!source.reads.empty() &&
        !reader.can_serve(source.reads, source.original, source.loads, version))
      return std::nullopt;
  }
  return formula;
}

bool ElementFormula::spend(size_t steps) const {
  *budget_ -= static_cast<uint32_t>(std::min<size_t>(steps, *budget_));
  return *budget_ > 0;
}

auto ElementFormula::describe_fills(const FillColumn& column, Type type, uint32_t level,
                                    bool is_listed) -> Node {
  const Fill& first = column[0][0];
  const bool is_whole = first.path.size() == level;
  const auto is_alike = [&](std::span<const Fill> fills) {
    return (fills[0].path.size() == level) == is_whole && !(is_listed && fills[0].outermost_loop);
  };
  if (!spend(column.size()) || !std::ranges::all_of(column, is_alike)) return {};
  if (is_whole) {
    Column values{.loop = first.outermost_loop};
    for (const std::span<const Fill> fills : column)
      values.values.push_back(fills[0].store.value());
    for (const Operand index : first.path) {
      if (index.is_id) values.counters.push_back(index);
    }
    if (level != 0 || !lists_members(values.values[0])) return describe_values(values, 0);
    const Inst list = values.values.pop();
    list.for_each_id([&](Inst element) { values.values.push_back(element); });
    return {.kind = Node::Elements, .children = {describe_values(values, 0)}};
  }
  if (first.path[level].is_id)
    return {.kind = Node::Elements,
            .children = {describe_fills(column, type.element(0), level + 1, is_listed)}};

  FillColumn rest = column;
  FillColumn parts;
  if (level == 0) {
    while (!rest[0].empty()) parts.push_back(take_part(rest[0], level));
    return {.kind = Node::Elements, .children = {describe_fills(parts, type.element(0), 1, true)}};
  }
  Node node{Node::Parts, type};
  for (uint32_t member = 0; member < type.element_count(); ++member) {
    parts.clear();
    for (std::span<const Fill>& fills : rest) {
      if (fills.empty()) return {};
      parts.push_back(take_part(fills, level));
    }
    node.children.push_back(describe_fills(parts, type.element(member), level + 1, is_listed));
  }
  return node;
}

auto ElementFormula::describe_values(const Column& column, uint32_t depth) -> Node {
  constexpr uint32_t kMaxDepth = 8;
  const Inst first = column.values[0];
  if (depth == kMaxDepth || !spend(column.values.size())) return {};
  if (column.is_same_throughout()) return {Node::Same, first.type(), first};
  if (const std::optional<uint32_t> number = add_source(column))
    return {Node::Fetched, first.type(), {}, *number};
  if (!std::ranges::all_of(column.values,
                           [&](Inst other) { return differs_only_in_ids(first, other); }))
    return {};
  Node node{lists_members(first) ? Node::Parts : Node::Operation, first.type(), first};
  for (uint32_t i = 0; i < first.operand_count() && first.is_id(i); ++i) {
    if (!spend(column.values.size())) return {};
    Column operands = column;
    for (Inst& value : operands.values) value = value.operand(i);
    node.children.push_back(describe_values(operands, depth + 1));
  }
  return node;
}

std::optional<uint32_t> ElementFormula::add_source(const Column& column) {
  CopyingLoads loads{.begin = version_->begin};
  std::optional<Original> original =
      Original::of(column, {[&](Load load) { return reader_->accept(load, loads); }}, *budget_);
  if (!original || original->place().type() != column.values[0].type()) return std::nullopt;
  sources_.push_back({std::move(*original), std::move(loads)});
  return sources_.size() - 1;
}

auto ElementFormula::find_target(const VersionRead& read) const -> Target {
  const Node* node = &root_;
  OriginalRead element{&read, {}, read.load.type()};
  std::span<const Inst> further = read.indexes;
  for (; !further.empty(); further = further.subspan(1)) {
    const uint32_t member = index_value(further[0]).value_or(UINT32_MAX);
    if (node->kind == Node::Elements) {
      element.indexes.push_back(further[0]);
      node = node->children.data();
    } else if (node->kind == Node::Parts && member < node->children.size()) {
      node = &node->children[member];
    } else {
      break;
    }
  }
  if (node->kind != Node::Fetched) return {node, element, further};
  element.indexes.append(further);
  return {node, element, {}};
}

bool ElementFormula::note_read(const VersionRead& read) {
  const auto [node, element, further] = find_target(read);
  if (node->kind == Node::Fetched) {
    sources_[node->number].reads.push_back(element);
    return true;
  }
  const bool takes_lane = node->type.is_vector() && further.size() == 1;
  return (takes_lane || fixed_path(node->type, further).size() == further.size()) &&
         note_fetches(*node, element);
}

bool ElementFormula::note_fetches(const Node& node, const OriginalRead& element) {
  if (one_of(node.kind, Node::Unknown, Node::Elements) || !spend(1)) return false;
  if (node.kind == Node::Fetched)
    sources_[node.number].reads.push_back({element.of_copy, element.indexes, node.type});
  return std::ranges::all_of(node.children,
                             [&](const Node& child) { return note_fetches(child, element); });
}

Inst ElementFormula::build(const Node& node, const OriginalRead& element) const {
  if (node.kind == Node::Same) return node.value;
  if (node.kind == Node::Fetched)
    return reader_->fetch({element.of_copy, element.indexes, node.type},
                          sources_[node.number].original);
  OperandList operands;
  for (const Node& child : node.children) operands.push_back(build(child, element));
  const Inst place = element.of_copy->load;
  if (node.kind == Node::Parts)
    return Builder::before(place).make(Op::CompositeConstruct, node.type, operands);
  operands.append(node.value.raw_operands(operands.size()));
  const Inst made = Builder::before(place).make(node.value.op(), node.type, operands);
  copy_value_decorations(node.value, made);
  return made;
}

// The load changes in place, since another formula may have it as a value.
void ElementFormula::redirect(const VersionRead& read) const {
  const auto [node, element, further] = find_target(read);
  if (node->kind == Node::Fetched)
    return reader_->redirect(element, sources_[node->number].original);
  OperandList operands = {build(*node, element)};
  operands.append(fixed_path(node->type, further));
  if (operands.size() <= further.size()) {
    read.load.rewrite(Op::VectorExtractDynamic, {operands[0], further[0]});
  } else {
    read.load.rewrite(further.empty() ? Op::CopyObject : Op::CompositeExtract, operands);
  }
}

void ElementFormula::redirect_reads() const {
  for (const VersionRead& read : version_->reads) redirect(read);
}

}  // namespace spur::passes
