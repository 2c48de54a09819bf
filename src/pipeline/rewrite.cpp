// Each load and store is rewritten where it stands, or where nothing can tell the difference, so no
// stage sees an output sooner or later than it did. The optimizer tidies up afterwards.
#include <algorithm>

#include "edit/declarations.hpp"
#include "ir/builder.hpp"
#include "passes/interface/stage_variables.hpp"
#include "pipeline/gather.hpp"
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
      Type& longest = longest_array_for(varying->cells[0].qualities);
      if (varying->is_arrayed && type.element_count() > longest.element_count()) longest = type;
    }
    for (size_t piece = 0; piece < pieces_.size(); ++piece) {
      declare(piece);
      if (is_output() && pieces_[piece].is_joined) store_joined(piece);
    }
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

  Type& longest_array_for(uint32_t qualities) {
    return (qualities & kPerPrimitive) != 0 ? array_of_primitives_ : array_of_vertices_;
  }

  // The next stage declares only those that it reads.
  void declare(size_t index) {
    const Piece& piece = pieces_[index];
    std::vector<const Varying*> originals;
    for (const Place place : piece.signals) {
      const Signal& signal = link_.signals.at(place);
      if (is_output() || signal.is_read_later)
        originals.push_back(is_output() ? signal.output : signal.input);
    }
    if (originals.empty()) return;
    originals.erase(std::unique(originals.begin(), originals.end()), originals.end());
    Type type = type_of(index);
    if (originals[0]->is_arrayed)
      type = passes::array_of(type, longest_array_for(originals[0]->cells[0].qualities).length());
    const Variable variable = variables_[index] =
        add_varying(module_, side_.storage, type, piece.place,
                    is_output() ? piece.format.output_qualities : piece.format.input_qualities);
    name_after(originals, variable);
    replacements_.add(originals[0]->variable, variable);
  }

  void name_after(std::span<const Varying* const> originals, Variable part) {
    std::string joined;
    for (const Varying* original : originals) {
      const std::string name = name_of(original->variable);
      joined += joined.empty() || name.empty() ? name : '_' + name;
    }
    if (!joined.empty()) {
      const uint32_t number = name_counts_[joined]++;
      module_.annotate(
          part, Op::Name,
          string_operands(number == 0 ? joined : fmt::format("{}_{}", joined, number)));
    }
    // No two variables may have the same one.
    if (const Inst semantic = originals[0]->variable.decoration(Decoration::UserSemantic)) {
      module_.annotate(part, semantic.op(), semantic.raw_operands());
      semantic.erase();
    }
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
    const Variable variable = variables_[piece];
    return indexes.empty() ? Inst(variable) : here().access_chain(type, variable, indexes);
  }

  Builder here() const { return Builder::before(access_->inst); }

  Gatherer gatherer() const { return {here(), access_->inst}; }

  void replace(const Varying& varying, const Access& access) {
    access_ = &access;
    const std::span<const Cell> cells = std::span(varying.cells).subspan(access.first_cell);
    if (access.inst.is(Op::Store)) return store(Store(access.inst).value(), cells);
    loaded_.clear();
    repeated_.clear();
    access.inst.replace_uses_with(load(access.inst.type(), cells));
  }

  // Its value is null if the stage does not need the number.
  Origin read(const Cell& cell) {
    const auto found = link_.signals.find(cell.place);
    if (found == link_.signals.end()) return {};
    const Signal& signal = found->second;
    if (!(is_output() ? signal.is_read_back : signal.is_read_later)) return {};
    if (signal.constant) return {module_.constant(cell.kind.type_in(module_), *signal.constant), 0};
    if (signal.uniform)
      return {link_.forwards.repeat(signal.uniform->value, here(), repeated_),
              signal.uniform->cell};
    const auto [piece, lane] = lanes_.at(signal.twin.value_or(cell.place));
    Inst& value = loaded_[piece];
    if (!value) value = gatherer().make(Op::Load, type_of(piece), {pointer_to(piece)});
    return {value, lane};
  }

  Inst load(Type type, std::span<const Cell> cells) {
    if (type.lane_type().is_scalar()) {
      Vec<Origin> lanes;
      for (const Cell& cell : cells.first(type.lanes())) lanes.push_back(read(cell));
      return gatherer().gather(type, lanes);
    }
    OperandList parts;
    for (uint32_t i = 0; i < type.element_count(); ++i)
      parts.push_back(load(type.element(i), cells.subspan(first_cell_of(type, i))));
    return gatherer().make(Op::CompositeConstruct, type, parts);
  }

  void store(Inst value, std::span<const Cell> cells) {
    const Type type = value.type();
    if (!type.lane_type().is_scalar()) {
      for (uint32_t i = 0; i < type.element_count(); ++i)
        store(here().extract(value, i), cells.subspan(first_cell_of(type, i)));
      return;
    }
    std::map<size_t, Vec<Origin>> lanes_by_piece;
    for (uint32_t i = 0; i < type.lanes(); ++i) {
      const auto lane = lanes_.find(cells[i].place);
      if (lane == lanes_.end() || pieces_[lane->second.piece].is_joined) continue;
      if (!type.is_vector())
        here().store(pointer_to(lane->second.piece, lane->second.index), value);
      if (type.is_vector()) lanes_by_piece[lane->second.piece].push_back({value, i});
    }
    for (const auto& [piece, lanes] : lanes_by_piece) store_piece(piece, lanes);
  }

  // Where the last of its signals is written.
  void store_joined(size_t piece) {
    Vec<Origin> lanes;
    uint32_t latest = 0;
    for (const Place place : pieces_[piece].signals) {
      const Source source = link_.signals.at(place).source.value();
      lanes.push_back(source.origin());
      if (source.order < latest) continue;
      latest = source.order;
      access_ = source.store;
    }
    store_piece(piece, lanes);
  }

  void store_piece(size_t piece, std::span<const Origin> lanes) {
    const Inst value = gatherer().gather(type_of(piece), lanes);
    here().store(pointer_to(piece), value);
  }

  const Link& link_;
  const Interface& side_;
  Module& module_;
  std::span<const Piece> pieces_;
  std::map<Place, Lane> lanes_;
  std::vector<Variable> variables_;
  VariableReplacements replacements_;
  std::map<std::string, uint32_t> name_counts_;
  Type array_of_vertices_;
  Type array_of_primitives_;

  const Access* access_ = nullptr;  // The one that is being replaced.
  std::map<size_t, Inst> loaded_;   // For it, by piece.
  Transplanter::Copies repeated_;   // For it.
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
