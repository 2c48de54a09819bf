// Finds the groups of a link, and what is known of each signal.
#include "pipeline/link.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "analysis/inst_effects.hpp"
#include "ir/side_table.hpp"
#include "pipeline/steady.hpp"
#include "semantics/operations/float_format.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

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
        signals.emplace(cell.place,
                        Signal{number, format, output,
                               reader == readers.end() ? nullptr : reader->second.first});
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
  uint64_t cell;  // Or the constant's bits.
  bool is_undefined;
};

Write write_of(const Source& source) {
  const Origin origin = trace(source.origin());
  if (origin.value.is(Op::Constant, Op::ConstantNull))
    return {source.stretch, source.vertex, 0, Constant(origin.value).bits(), false};
  return {source.stretch, source.vertex, origin.value.handle(), origin.cell,
          origin.value.is_undef()};
}

// For each place, in the order of the code.
std::map<Place, std::vector<Source>> find_sources(const Interface& outputs) {
  std::map<Handle, std::pair<const Varying*, const Access*>> stores;
  for (const Varying& varying : outputs.varyings) {
    for (const Access& access : varying.accesses) {
      if (!varying.is_whole && access.inst.is(Op::Store))
        stores[access.inst.handle()] = {&varying, &access};
    }
  }
  std::map<Place, std::vector<Source>> sources;
  uint32_t stretch = 0;
  uint32_t order = 0;
  for (const Function function : outputs.module.functions()) {
    for (const Block block : function.blocks()) {
      for (const Inst inst : block.insts()) {
        if (!inst.is(Op::Store) && effects_of(inst).has(Effect::Writes, Effect::IsTerminator))
          ++stretch;
        const auto store = inst.is(Op::Store) ? stores.find(inst.handle()) : stores.end();
        if (store == stores.end()) continue;
        const auto [varying, access] = store->second;
        const Handle vertex = access->vertex_chain ? access->vertex_chain.index(0).handle() : 0;
        ++order;
        for (uint32_t i = 0, count = known_cell_count(Store(inst).value().type()); i < count; ++i)
          sources[varying->cells[access->first_cell + i].place].push_back(
              {access, i, stretch, vertex, order});
      }
    }
  }
  return sources;
}

// Where an output is not written it is undefined, and so may have that value as well. Nothing if
// they differ; a constant 0 if there are none.
std::optional<Write> common_value_of(std::span<const Write> writes) {
  std::optional<Write> common;
  for (const Write& write : writes) {
    if (write.is_undefined) continue;
    if (common && (common->value != write.value || common->cell != write.cell)) return std::nullopt;
    common = write;
  }
  return common.value_or(Write{});
}

// Interpolation need not give the others back.
bool is_ordinary(uint64_t bits, NumberKind kind) {
  const FloatFormat format(kind.width);
  return !kind.is_float || (format.is_finite(bits) && !format.is_denormal(bits));
}

void find_substitutes(Link& link, std::map<Place, std::vector<Source>>& sources) {
  std::map<std::pair<Format, std::vector<Write>>, Place> first_with;
  for (auto& [place, signal] : link.signals) {
    if (!signal.is_read_later || signal.is_read_back) continue;
    std::vector<Write> writes;
    std::ranges::transform(sources[place], std::back_inserter(writes), write_of);
    const std::optional<Write> common = common_value_of(writes);
    const Inst value = link.outputs.module.at(common ? common->value : 0);
    signal.is_steady = value && is_steady(value, link.outputs.entry_point.model());
    if (common && !value && is_ordinary(common->cell, signal.format.kind)) {
      signal.constant = common->cell;
    } else if (value && link.forwards.is_cheap_to_repeat(value) &&
               (!link.is_interpolated(signal.format) || link.forwards.has_loose_floats())) {
      signal.uniform = {value, static_cast<uint32_t>(common->cell)};
    } else {
      const auto [first, is_new] =
          first_with.emplace(std::pair(signal.format, std::move(writes)), place);
      if (!is_new) signal.twin = first->second;
    }
  }
}

}  // namespace

bool Group::has(bool Varying::*property) const {
  return std::ranges::any_of(outputs, property) || std::ranges::any_of(inputs, property);
}

void Group::add_locations_to(std::set<uint32_t>& locations) const {
  for (const auto* side : {&outputs, &inputs}) {
    for (const Varying* varying : *side) {
      for (const Cell& cell : varying->cells) locations.insert(cell.place.location);
    }
  }
}

Link::Link(EntryPoint earlier, EntryPoint later, const LinkRules& rules)
    : outputs(earlier, StorageClass::Output, rules.pinned),
      inputs(later, StorageClass::Input, rules.pinned),
      forwards(earlier, later, rules.strict_float),
      backwards(later, earlier, rules.strict_float) {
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
  std::map<Place, std::vector<Source>> sources = find_sources(outputs);
  for (auto& [place, signal] : signals) {
    if (sources[place].size() == 1 && !signal.is_read_back) signal.source = sources[place][0];
  }
  if (may_change_code_of_reader()) find_substitutes(*this, sources);
}

bool Link::is_interpolated(const Format& format) const {
  return inputs.entry_point.model() == ExecutionModel::Fragment &&
         (format.input_qualities & (kFlat | kPerPrimitive)) == 0;
}

bool Link::may_change_code_of_reader() const {
  return inputs.entry_point.model() == ExecutionModel::Fragment ||
         !inputs.module.features.has_invariant_decoration;
}

std::vector<Piece> Link::pieces_of(const Group& group) const {
  std::vector<Piece> pieces;
  for (const Varying* output : group.outputs) {
    for_each_vector(*output, [&](std::span<const Cell> cells) {
      Piece piece{signals.at(cells[0].place).format, {}, cells[0].place};
      for (const Cell& cell : cells) {
        if (signals.at(cell.place).is_kept()) piece.signals.push_back(cell.place);
      }
      if (!piece.signals.empty()) pieces.push_back(std::move(piece));
    });
  }
  return pieces;
}

}  // namespace spur::pipeline
