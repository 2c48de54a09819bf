// Finds the groups of a link, and what is known of each signal.
#include "pipeline/link.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "analysis/inst_effects.hpp"
#include "ir/side_table.hpp"
#include "pipeline/cell_flow.hpp"
#include "semantics/operations/float_format.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kInterpolation = kFlat | kNoPerspective | kCentroid;

std::vector<Group> find_groups(const Interface& outputs, const Interface& inputs) {
  std::vector<const Varying*> all;
  for (const Varying& varying : outputs.varyings) all.push_back(&varying);
  for (const Varying& varying : inputs.varyings) all.push_back(&varying);
  const auto is_output = [&](size_t index) { return index < outputs.varyings.size(); };

  std::vector<size_t> parents(all.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](size_t index) {
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
  };
  std::map<Place, size_t> last_owners;
  std::vector<bool> overlaps_own_side(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    for (const Cell& cell : all[i]->cells) {
      const auto [owner, is_new] = last_owners.emplace(cell.place, i);
      if (!is_new && is_output(owner->second) == is_output(i)) overlaps_own_side[i] = true;
      parents[root_of(i)] = root_of(std::exchange(owner->second, i));
    }
  }

  std::vector<Group> groups;
  std::map<size_t, size_t> numbers;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto [number, is_new] = numbers.emplace(root_of(i), groups.size());
    Group& group = is_new ? groups.emplace_back() : groups[number->second];
    (is_output(i) ? group.outputs : group.inputs).push_back(all[i]);
    group.is_fixed |= all[i]->is_whole || overlaps_own_side[i];
  }
  return groups;
}

// Calls `visit` with the cells of each scalar or vector.
template <typename Visit>
void for_each_vector(const Varying& varying, Visit&& visit) {
  const std::span<const Cell> cells = varying.cells;
  for (size_t first = 0, end = 1; first < cells.size(); first = end++) {
    while (end < cells.size() && cells[end].lane != 0) ++end;
    visit(cells.subspan(first, end - first));
  }
}

// The next stage's decorations say how a number is interpolated. Nothing if it reads the lanes of
// one vector in different ways.
std::optional<std::map<Place, Signal>> signals_of(const Group& group, size_t number,
                                                  bool interpolates) {
  std::map<Place, std::pair<const Varying*, uint32_t>> readers;
  for (const Varying* input : group.inputs) {
    for (const Cell& cell : input->cells)
      readers[cell.place] = {input, cell.qualities & (interpolates ? ~0U : ~kInterpolation)};
  }
  std::map<Place, Signal> signals;
  bool is_consistent = true;
  for (const Varying* output : group.outputs) {
    for_each_vector(*output, [&](std::span<const Cell> cells) {
      std::optional<uint32_t> qualities;
      for (const Cell& cell : cells) {
        const auto reader = readers.find(cell.place);
        if (reader == readers.end()) continue;
        is_consistent &= qualities.value_or(reader->second.second) == reader->second.second;
        qualities = reader->second.second;
      }
      const uint32_t own = cells[0].qualities;
      const uint32_t read = qualities.value_or(own);
      const Format format{cells[0].kind, (own & ~kInterpolation) | (read & kInterpolation), read};
      for (const Cell& cell : cells) {
        const auto reader = readers.find(cell.place);
        signals.emplace(
            cell.place,
            Signal{number, format, reader == readers.end() ? nullptr : reader->second.first});
      }
    });
  }
  return is_consistent ? std::optional(std::move(signals)) : std::nullopt;
}

void find_reads(const Interface& side, std::map<Place, Signal>& signals, bool Signal::*mark) {
  Demands demands(side.module);
  for (const Varying& varying : side.varyings) {
    if (varying.is_whole) continue;
    for (const Access& access : varying.accesses) {
      if (!access.inst.is(Op::Load)) continue;
      for (uint32_t i = 0, count = known_cell_count(access.inst.type()); i < count; ++i) {
        const auto signal = signals.find(varying.cells[access.first_cell + i].place);
        if (signal != signals.end() && demands.needs(access.inst, i)) signal->second.*mark = true;
      }
    }
  }
}

// One store of one number. Between two stores of the same stretch, nothing can see the outputs.
struct Write {
  auto operator<=>(const Write&) const = default;

  uint32_t stretch;
  Handle vertex;
  Handle value;   // 0 for a constant.
  uint32_t cell;  // Or the constant's bits.
  bool is_undefined;
};

Write write_of(uint32_t stretch, const Access& access, uint32_t cell) {
  const Handle vertex = access.vertex_chain ? access.vertex_chain.index(0).handle() : 0;
  const Origin origin = trace({Store(access.inst).value(), cell});
  if (origin.value.is(Op::Constant, Op::ConstantNull))
    return {stretch, vertex, 0, static_cast<uint32_t>(Constant(origin.value).bits()), false};
  return {stretch, vertex, origin.value.handle(), origin.cell, origin.value.is_undef()};
}

// For each place, in the order of the code.
std::map<Place, std::vector<Write>> find_writes(const Interface& outputs) {
  std::map<Handle, std::pair<const Varying*, const Access*>> stores;
  for (const Varying& varying : outputs.varyings) {
    for (const Access& access : varying.accesses) {
      if (!varying.is_whole && access.inst.is(Op::Store))
        stores[access.inst.handle()] = {&varying, &access};
    }
  }
  std::map<Place, std::vector<Write>> writes;
  uint32_t stretch = 0;
  for (const Function function : outputs.module.functions()) {
    for (const Block block : function.blocks()) {
      for (const Inst inst : block.insts()) {
        if (!inst.is(Op::Store) && effects_of(inst).has(Effect::Writes, Effect::IsTerminator))
          ++stretch;
        const auto store = inst.is(Op::Store) ? stores.find(inst.handle()) : stores.end();
        if (store == stores.end()) continue;
        const auto [varying, access] = store->second;
        for (uint32_t i = 0, count = known_cell_count(Store(inst).value().type()); i < count; ++i)
          writes[varying->cells[access->first_cell + i].place].push_back(
              write_of(stretch, *access, i));
      }
    }
  }
  return writes;
}

// Where an output is not written it is undefined, and so may be the constant as well.
std::optional<uint32_t> constant_of(std::span<const Write> writes, NumberKind kind) {
  std::optional<uint32_t> bits;
  for (const Write& write : writes) {
    if (write.is_undefined) continue;
    if (write.value != 0 || bits.value_or(write.cell) != write.cell) return std::nullopt;
    bits = write.cell;
  }
  // Interpolation need not give these back.
  constexpr FloatFormat kFloat(32);
  if (bits && kind.is_float && (!kFloat.is_finite(*bits) || kFloat.is_denormal(*bits)))
    return std::nullopt;
  return bits.value_or(0);
}

void find_substitutes(const Interface& outputs, std::map<Place, Signal>& signals) {
  std::map<Place, std::vector<Write>> writes = find_writes(outputs);
  std::map<std::pair<Format, std::vector<Write>>, Place> first_with;
  for (auto& [place, signal] : signals) {
    if (!signal.is_read_later || signal.is_read_back) continue;
    signal.constant = constant_of(writes[place], signal.format.kind);
    if (signal.constant) continue;
    const auto [first, is_new] =
        first_with.emplace(std::pair(signal.format, std::move(writes[place])), place);
    if (!is_new) signal.twin = first->second;
  }
}

}  // namespace

bool Group::has(bool Varying::*property) const {
  return std::ranges::any_of(outputs, property) || std::ranges::any_of(inputs, property);
}

Link::Link(Module& earlier, Module& later)
    : outputs(earlier, StorageClass::Output), inputs(later, StorageClass::Input) {
  if (!outputs.is_complete || !inputs.is_complete) return;
  groups = find_groups(outputs, inputs);
  const bool interpolates = inputs.entry_point.model() == ExecutionModel::Fragment;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].is_fixed) continue;
    std::optional<std::map<Place, Signal>> found = signals_of(groups[i], i, interpolates);
    groups[i].is_fixed = !found;
    if (found) signals.merge(*found);
  }
  find_reads(outputs, signals, &Signal::is_read_back);
  find_reads(inputs, signals, &Signal::is_read_later);
  // An invariant result must come from the same code in every pipeline that has the shader.
  if (interpolates || !later.features.has_invariant_decoration) find_substitutes(outputs, signals);
}

std::vector<Piece> Link::pieces_of(const Group& group) const {
  std::vector<Piece> pieces;
  for (const Varying* output : group.outputs) {
    for_each_vector(*output, [&](std::span<const Cell> cells) {
      Piece piece{signals.at(cells[0].place).format, {}, cells[0].place, output};
      for (const Cell& cell : cells) {
        if (signals.at(cell.place).is_kept()) piece.signals.push_back(cell.place);
      }
      if (!piece.signals.empty()) pieces.push_back(std::move(piece));
    });
  }
  return pieces;
}

}  // namespace spur::pipeline
