#include "passes/memory/transposed_copies.hpp"

#include <algorithm>
#include <vector>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"
#include "passes/memory/copy_sources.hpp"
#include "passes/memory/versions.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// One member of the struct, through all elements of the array. At most one of its sources is set.
struct Column {
  bool is_known() const { return size != 0; }

  Type type;
  Inst constant;
  Place input;                           // That of the first element.
  std::optional<uint32_t> vertex_level;  // Where in its path the other elements differ.
  std::vector<Column> members;
  uint32_t size = 0;  // The columns that make it up, itself included; 0 if any has no source.
};

struct ColumnRead {
  std::span<const Inst> further_indexes() const { return std::span(read.indexes).subspan(levels); }

  VersionRead read;
  const Column* column;
  uint32_t levels;  // Of the indexes, which lead to the column.
};

bool is_fixed_input(Load load) {
  const Place place = place_of(load.pointer());
  return place && place.storage() == StorageClass::Input && is_read_only_load(load) &&
         std::ranges::none_of(place.path, &Operand::is_id);
}

bool is_array_at(Place place, uint32_t level) {
  while (place.path.size() > level) place.path.pop();
  return place.type().is_array();
}

class Transposer {
 public:
  explicit Transposer(Function function)
      : budget_(8 * static_cast<uint32_t>(code_size(function)) + 1024) {}

  bool read_through(const Filling& filling) {
    Vec<Inst> elements;
    filling.fills[0].store.value().for_each_id([&](Inst element) { elements.push_back(element); });
    const Column whole = column_of(elements, 0);
    std::vector<ColumnRead> reads;
    const bool are_served = all_accesses(filling.variable, [&](Use use) {
      if (!use.user().is(Op::Load)) return true;
      std::optional<ColumnRead> read = find_column(Load(use.user()), whole);
      if (read) reads.push_back(std::move(*read));
      return read.has_value();
    });
    if (!are_served) return false;
    for (const ColumnRead& read : reads) redirect(read);
    erase_with_stores(filling);
    return true;
  }

 private:
  bool spend(uint32_t steps) {
    budget_ -= std::min(steps, budget_);
    return budget_ > 0;
  }

  Column column_of(std::span<const Inst> values, uint32_t depth) {
    constexpr uint32_t kMaxDepth = 8;
    Column column{values[0].type()};
    if (depth == kMaxDepth || !spend(static_cast<uint32_t>(values.size()))) return column;
    if (values[0].is_global() && std::ranges::count(values, values[0]) == std::ssize(values) &&
        (values[0].is_constant() || values[0].is_undef())) {
      column.constant = values[0];
      column.size = 1;
    } else if (find_input(values, column)) {
      column.size = 1;
    } else if (column.type.is_struct()) {
      find_members(values, column, depth);
    }
    return column;
  }

  bool find_input(std::span<const Inst> values, Column& column) {
    const OriginRules rules{is_fixed_input};
    const Place first = origin_of(values[0], rules, budget_);
    if (!first || first.type() != column.type) return false;
    Place expected = first;
    std::optional<uint32_t> level;
    for (uint32_t vertex = 1; vertex < values.size(); ++vertex) {
      const Place place = origin_of(values[vertex], rules, budget_);
      if (vertex == 1 && place != first) {
        level = std::ranges::mismatch(first.path, place.path).in1 - first.path.begin();
        if (*level == first.path.size() || first.path[*level] != literal(0) ||
            !is_array_at(first, *level))
          return false;
      }
      if (level) expected.path[*level] = literal(vertex);
      if (place != expected) return false;
    }
    column.input = first;
    column.vertex_level = level;
    return true;
  }

  void find_members(std::span<const Inst> values, Column& column, uint32_t depth) {
    if (!std::ranges::all_of(values, [](Inst value) { return value.is(Op::CompositeConstruct); }))
      return;
    uint32_t size = 1;
    for (uint32_t i = 0; i < column.type.element_count(); ++i) {
      if (budget_ == 0) return;
      Vec<Inst> parts;
      for (const Inst value : values) parts.push_back(value.operand(i));
      column.members.push_back(column_of(parts, depth + 1));
      size += column.members.back().size;
    }
    if (std::ranges::all_of(column.members, &Column::is_known)) column.size = size;
  }

  std::optional<ColumnRead> find_column(Load load, const Column& whole) {
    std::optional<VersionRead> read = trace_read(load);
    if (!read || read->indexes.empty()) return std::nullopt;
    const Column* column = &whole;
    uint32_t levels = 1;
    for (; levels < read->indexes.size() && !column->members.empty(); ++levels) {
      const std::optional<uint32_t> member = index_value(read->indexes[levels]);
      if (!member || *member >= column->members.size()) return std::nullopt;
      column = &column->members[*member];
    }
    if (!column->is_known() || (column->constant && levels < read->indexes.size()) ||
        !spend(column->size))
      return std::nullopt;
    return ColumnRead{std::move(*read), column, levels};
  }

  static Inst value_of(const Column& column, Type type, Inst vertex, std::span<const Inst> further,
                       const Builder& builder) {
    if (column.constant) return column.constant;
    OperandList operands;
    if (!column.input) {
      for (const Column& member : column.members)
        operands.push_back(value_of(member, member.type, vertex, {}, builder));
      return builder.make(Op::CompositeConstruct, type, operands);
    }
    for (const Operand index : column.input.path) {
      const bool is_vertex = column.vertex_level == operands.size();
      operands.push_back(is_vertex ? vertex : builder.module().uint_constant(index.value));
    }
    for (const Inst index : further) operands.push_back(index);
    const Inst root = column.input.root;
    return builder.load(operands.empty() ? root : builder.access_chain(type, root, operands));
  }

  // In place, since another read may have it as an index.
  static void redirect(const ColumnRead& found) {
    const Load load = found.read.load;
    const Inst value = value_of(*found.column, load.type(), found.read.indexes[0],
                                found.further_indexes(), Builder::before(load));
    load.rewrite(Op::CopyObject, {value});
  }

  uint32_t budget_;  // Of steps, which keeps the pass linear.
};

// Before the one store, such a variable is undefined, so a read needs no place after it.
std::optional<Filling> filling_with_structs(Variable variable) {
  const Type type = variable.value_type();
  if (!type.is_array() || !type.element(0).is_struct() || variable.initializer())
    return std::nullopt;
  std::optional<Filling> filling = find_filling(variable);
  const bool is_listed = filling && filling->fills.size() == 1 && filling->fills[0].path.empty() &&
                         filling->fills[0].store.value().is(Op::CompositeConstruct);
  return is_listed ? filling : std::nullopt;
}

}  // namespace

bool read_through_transposed_copies(Function function) {
  std::optional<Transposer> transposer;
  bool changed = false;
  for (const Variable variable : local_variables(function)) {
    const std::optional<Filling> filling = filling_with_structs(variable);
    if (!filling) continue;
    if (!transposer) transposer.emplace(function);
    changed |= transposer->read_through(*filling);
  }
  return changed;
}

}  // namespace spur::passes
