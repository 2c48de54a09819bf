// Each load and store is rewritten where it stands, so no stage sees an output sooner or later
// than it did. The optimizer tidies up afterwards.
#include <algorithm>

#include "edit/declarations.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/interface/stage_variables.hpp"
#include "pipeline/link.hpp"
#include "support/failure.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

struct Lane {
  size_t piece;
  uint32_t index;
};

// Does one of the two stages.
class Rewriter {
 public:
  Rewriter(const Link& link, const Interface& side, std::span<const Piece> pieces)
      : link_(link),
        side_(side),
        module_(side.module),
        pieces_(pieces),
        variables_(pieces.size()),
        replacements_(side.module) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      for (uint32_t lane = 0; lane < pieces[i].signals.size(); ++lane)
        lanes_[pieces[i].signals[lane]] = {i, lane};
    }
  }

  void run(std::span<const Varying* const> varyings) {
    for (const Varying* varying : varyings) {
      const Type type = varying->variable.value_type();
      if (varying->is_arrayed && type.element_count() > longest_.element_count()) longest_ = type;
    }
    for (size_t piece = 0; piece < pieces_.size() && is_output(); ++piece) variable_of(piece);
    for (const Varying* varying : varyings) {
      for (const Access& access : varying->accesses) replace(*varying, access);
    }
    for (const Varying* varying : varyings) retire(*varying, replacements_);
    replacements_.commit();
  }

 private:
  bool is_output() const { return side_.storage == StorageClass::Output; }

  Type type_of(size_t piece) const {
    return module_.vector_type(pieces_[piece].format.kind.type_in(module_),
                               static_cast<uint32_t>(pieces_[piece].signals.size()));
  }

  // The next stage declares only those that it reads.
  Variable variable_of(size_t index) {
    Variable& variable = variables_[index];
    if (variable) return variable;
    const Piece& piece = pieces_[index];
    const Varying* original = piece.output;
    if (!is_output()) {
      const auto is_read = [&](Place place) { return link_.signals.at(place).is_read_later; };
      original = link_.signals.at(*std::ranges::find_if(piece.signals, is_read)).input;
    }
    const Type type =
        original->is_arrayed ? passes::array_of(type_of(index), longest_.length()) : type_of(index);
    variable = add_global_variable(module_, side_.storage, type);
    module_.decorate(variable, Decoration::Location, {literal(piece.place.location)});
    if (piece.place.component != 0)
      module_.decorate(variable, Decoration::Component, {literal(piece.place.component)});
    const uint32_t qualities =
        is_output() ? piece.format.output_qualities : piece.format.input_qualities;
    for (const auto& [quality, decoration] : kQualities) {
      if ((qualities & quality) != 0) module_.decorate(variable, decoration);
    }
    name_after(original->variable, variable);
    replacements_.add(original->variable, variable);
    return variable;
  }

  void name_after(Variable original, Variable part) {
    const uint32_t number = part_counts_[original.handle()]++;
    if (const std::string name = name_of(original); !name.empty())
      module_.annotate(part, Op::Name,
                       string_operands(number == 0 ? name : fmt::format("{}_{}", name, number)));
    if (const Inst semantic = original.decoration(Decoration::UserSemantic);
        semantic && number == 0)
      module_.annotate(part, semantic.op(), semantic.raw_operands());
  }

  // To the piece, or to one lane of it.
  Inst pointer_to(size_t piece, std::optional<uint32_t> lane = {}) {
    OperandList indexes;
    if (access_->vertex_chain) indexes.push_back(access_->vertex_chain.index(0));
    Type type = type_of(piece);
    if (lane && type.is_vector()) {
      indexes.push_back(module_.uint_constant(*lane));
      type = type.lane_type();
    }
    const Variable variable = variable_of(piece);
    return indexes.empty() ? Inst(variable) : here().access_chain(type, variable, indexes);
  }

  Builder here() const { return Builder::before(access_->inst); }

  // With the precision and the uniformity of the load that it helps to replace.
  Inst make(Op op, Type type, Operands operands) const {
    const Inst made = here().make(op, type, operands);
    if (access_->inst.is(Op::Load)) copy_value_decorations(access_->inst, made);
    return made;
  }

  Inst lane_of(Inst value, uint32_t lane) const {
    if (!value.type().is_vector()) return value;
    return make(Op::CompositeExtract, value.type().lane_type(), {value, literal(lane)});
  }

  Inst swizzle(Inst value, std::span<const uint32_t> lanes) const {
    if (lanes.size() == 1) return lane_of(value, lanes[0]);
    const Type type =
        module_.vector_type(value.type().lane_type(), static_cast<uint32_t>(lanes.size()));
    OperandList operands = {value, value};
    bool is_same = type == value.type();
    for (uint32_t i = 0; i < lanes.size(); ++i) {
      operands.push_back(literal(lanes[i]));
      is_same &= lanes[i] == i;
    }
    return is_same ? value : make(Op::VectorShuffle, type, operands);
  }

  void replace(const Varying& varying, const Access& access) {
    access_ = &access;
    const std::span<const Cell> cells = std::span(varying.cells).subspan(access.first_cell);
    if (access.inst.is(Op::Store)) return store(Store(access.inst).value(), cells);
    loaded_.clear();
    access.inst.replace_uses_with(load(access.inst.type(), cells));
  }

  // Nothing for a constant, and for a number that the stage does not need.
  std::optional<Lane> source_of(Place place) const {
    const auto found = link_.signals.find(place);
    if (found == link_.signals.end()) return std::nullopt;
    const Signal& signal = found->second;
    if (is_output() ? !signal.is_read_back : !signal.is_read_later || signal.constant)
      return std::nullopt;
    return lanes_.at(signal.twin.value_or(place));
  }

  std::optional<uint32_t> constant_at(Place place) const {
    const auto found = link_.signals.find(place);
    return found == link_.signals.end() ? std::nullopt : found->second.constant;
  }

  Inst load_piece(size_t piece) {
    Inst& value = loaded_[piece];
    if (!value) value = make(Op::Load, type_of(piece), {pointer_to(piece)});
    return value;
  }

  Inst load(Type type, std::span<const Cell> cells) {
    if (type.lane_type().is_scalar()) return load_vector(type, cells.first(type.lanes()));
    OperandList parts;
    for (uint32_t i = 0; i < type.element_count(); ++i)
      parts.push_back(load(type.element(i), cells.subspan(first_cell_of(type, i))));
    return make(Op::CompositeConstruct, type, parts);
  }

  Inst load_vector(Type type, std::span<const Cell> cells) {
    std::optional<size_t> piece;
    Vec<uint32_t> lanes;
    bool is_swizzle = true;
    for (const Cell& cell : cells) {
      const std::optional<Lane> source = source_of(cell.place);
      is_swizzle &=
          source ? piece.value_or(source->piece) == source->piece : !constant_at(cell.place);
      if (source) piece = source->piece;
      lanes.push_back(source ? source->index : UINT32_MAX);
    }
    if (piece && is_swizzle && type_of(*piece).is_vector()) {
      for (uint32_t i = 0; i < lanes.size(); ++i) {
        if (lanes[i] == UINT32_MAX) lanes[i] = std::min(i, type_of(*piece).lanes() - 1);
      }
      return swizzle(load_piece(*piece), lanes);
    }
    OperandList parts;
    for (const Cell& cell : cells) {
      const std::optional<Lane> source = source_of(cell.place);
      parts.push_back(
          source ? lane_of(load_piece(source->piece), source->index)
                 : module_.constant(type.lane_type(), constant_at(cell.place).value_or(0)));
    }
    return type.is_vector() ? make(Op::CompositeConstruct, type, parts)
                            : module_.at(parts[0].value);
  }

  void store(Inst value, std::span<const Cell> cells) {
    const Type type = value.type();
    if (!type.lane_type().is_scalar()) {
      for (uint32_t i = 0; i < type.element_count(); ++i)
        store(here().extract(value, i), cells.subspan(first_cell_of(type, i)));
      return;
    }
    std::map<size_t, Vec<uint32_t>> lanes_by_piece;
    for (uint32_t i = 0; i < type.lanes(); ++i) {
      const auto lane = lanes_.find(cells[i].place);
      if (lane == lanes_.end()) continue;
      if (!type.is_vector())
        here().store(pointer_to(lane->second.piece, lane->second.index), value);
      if (type.is_vector()) lanes_by_piece[lane->second.piece].push_back(i);
    }
    for (const auto& [piece, lanes] : lanes_by_piece) {
      const Inst part = swizzle(value, lanes);
      here().store(pointer_to(piece), part);
    }
  }

  const Link& link_;
  const Interface& side_;
  Module& module_;
  std::span<const Piece> pieces_;
  std::map<Place, Lane> lanes_;
  std::vector<Variable> variables_;
  VariableReplacements replacements_;
  std::map<Handle, uint32_t> part_counts_;
  Type longest_;  // Of the arrays with an element for each vertex.

  const Access* access_ = nullptr;  // The one that is being replaced.
  std::map<size_t, Inst> loaded_;   // For it, by piece.
};

}  // namespace

void rewrite(const Link& link, std::span<const Group* const> groups,
             std::span<const Piece> pieces) {
  std::vector<const Varying*> outputs;
  std::vector<const Varying*> inputs;
  for (const Group* group : groups) {
    std::ranges::copy(group->outputs, std::back_inserter(outputs));
    std::ranges::copy(group->inputs, std::back_inserter(inputs));
  }
  Rewriter(link, link.outputs, pieces).run(outputs);
  Rewriter(link, link.inputs, pieces).run(inputs);
}

}  // namespace spur::pipeline
