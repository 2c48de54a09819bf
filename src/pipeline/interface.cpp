#include "pipeline/interface.hpp"

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/declarations.hpp"
#include "edit/pointers.hpp"
#include "passes/interface/stage_variables.hpp"
#include "semantics/locations.hpp"
#include "support/failure.hpp"

namespace spur::pipeline {
namespace {

using namespace ir;

constexpr uint32_t kMostCells = passes::kMostLocations * kComponentsPerLocation;
// More than a device can hand on. It bounds what one load or store may turn into.
constexpr uint32_t kMostCellsToSplit = 256;

bool is_built_in(Variable variable) {
  return variable.has(Trait::BuiltIn) || variable.value_type().without_arrays().has(Trait::BuiltIn);
}

// Gives each number of a variable its place and its qualities.
class CellFinder {
 public:
  explicit CellFinder(Varying& varying) : varying_(varying) {}

  // False if some have no place.
  bool run() {
    const Type type = varying_.type();
    if (!cell_count(type)) return false;
    Decorations own;
    for (const Annotation annotation : varying_.variable.annotations()) read(annotation, own);
    location_ = own.location;
    walk(type, own, false);
    return is_placed_;
  }

 private:
  struct Decorations {
    std::optional<uint32_t> location;
    uint32_t component = 0;
    uint32_t qualities = 0;
  };

  void read(Annotation annotation, Decorations& into) {
    const std::optional<Decoration> kind = annotation.kind();
    if (!kind || one_of(*kind, Decoration::Block, Decoration::UserSemantic)) return;
    // Compilers put these on every output. Only one with an Offset is captured.
    if (one_of(*kind, Decoration::XfbBuffer, Decoration::XfbStride)) return;
    if (kind == Decoration::Location) {
      into.location = annotation.value();
      // Another variable may have the same type.
      varying_.keeps_location |= annotation.is_of_member();
      return;
    }
    if (kind == Decoration::Component) {
      into.component = annotation.value();
      return;
    }
    for (const auto& [quality, decoration] : kQualities) {
      if (kind != decoration) continue;
      into.qualities |= quality;
      return;
    }
    // Invariant, Sample, Stream, PerVertexKHR and all that is not known here.
    varying_.is_whole = varying_.keeps_location = true;
    varying_.is_captured |= kind == Decoration::Offset;
  }

  void walk(Type type, Decorations around, bool is_in_array) {
    if (type.is_struct()) return walk_members(type, around, is_in_array);
    if (type.is_array() || type.is_matrix()) {
      for (uint32_t i = 0; i < type.element_count(); ++i) walk(type.element(0), around, true);
      return;
    }
    const NumberKind kind = NumberKind::of(type.lane_type());
    // No instruction may take such a vector apart, or put one together.
    varying_.is_whole |= type.has(Trait::StorageOnly);
    is_placed_ &= location_ && *location_ < UINT32_MAX - kMostCells;
    if (!is_placed_) return;
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      const uint32_t component = around.component + components_taken(kind.width, lane);
      const Place place{*location_ + component / kComponentsPerLocation,
                        component % kComponentsPerLocation, (around.qualities & kPatch) != 0};
      varying_.cells.push_back({place, kind, around.qualities, lane});
    }
    *location_ += locations_taken(kind.width, type.lanes());
  }

  void walk_members(Type type, Decorations around, bool is_in_array) {
    std::vector<Decorations> members(type.element_count(), {.qualities = around.qualities});
    for (const Annotation annotation : type.annotations()) {
      SPUR_ASSERT(!annotation.is_of_member() || annotation.member() < members.size());
      read(annotation, annotation.is_of_member() ? members[annotation.member()] : around);
    }
    for (uint32_t i = 0; i < members.size(); ++i) {
      is_placed_ &= !(is_in_array && members[i].location);
      if (members[i].location) location_ = members[i].location;
      walk(type.element(i), members[i], is_in_array);
    }
  }

  Varying& varying_;
  std::optional<uint32_t> location_;
  bool is_placed_ = true;
};

struct Pointer {
  Inst value;
  uint32_t first_cell = 0;
  AccessChain vertex_chain = {};
  bool lacks_vertex = false;
};

Pointer follow(Pointer pointer, AccessChain chain, Varying& varying) {
  Type type = pointer.value.type().pointee();
  pointer.value = chain;
  for (uint32_t level = 0; level < chain.index_count() && !varying.is_whole; ++level) {
    const std::optional<uint32_t> index = index_value(chain.index(level));
    if (std::exchange(pointer.lacks_vertex, false)) {
      pointer.vertex_chain = chain;
    } else if (index && *index < type.element_count()) {
      pointer.first_cell += first_cell_of(type, *index);
    } else {
      varying.is_whole = true;
    }
    type = type.element(index.value_or(0));
  }
  return pointer;
}

// A conversion with a rounding mode may be used by nothing but stores.
bool stores_rounded_value(Inst access) {
  return access.is(Op::Store) && Store(access).value().decoration(Decoration::FPRoundingMode);
}

void find_accesses(Varying& varying, EntryPoint entry_point) {
  Vec<Pointer> pending = {{varying.variable, 0, {}, varying.is_arrayed}};
  while (!pending.empty()) {
    const Pointer pointer = pending.pop();
    for (const Use use : pointer.value.uses()) {
      const Inst user = use.user();
      if (user.is(Op::EntryPoint)) {
        varying.must_stay |= user != entry_point;
        continue;
      }
      if (const auto chain = user.as<AccessChain>()) {
        pending.push_back(follow(pointer, chain, varying));
        continue;
      }
      const bool is_access = user.is(Op::Load) || is_store_target(use);
      varying.is_read |= !is_store_target(use);
      varying.must_stay |= is_access && !is_plain_access(user);
      varying.escapes |= !is_access;
      varying.is_whole |= !is_access || pointer.lacks_vertex || stores_rounded_value(user);
      if (is_access)
        varying.accesses.push_back({LoadOrStore(user), pointer.first_cell, pointer.vertex_chain});
    }
  }
}

// As GLSL spells it.
std::string name_of_type(Type type) {
  std::string lengths;
  for (; type.is_array(); type = type.element(0))
    lengths += fmt::format("[{}]", type.element_count());
  if (type.is_struct()) return (type.has(Trait::Block) ? "block" : "struct") + lengths;
  const Type column = type.is_matrix() ? type.element(0) : type;
  const auto [is_float, is_signed, width] = NumberKind::of(column.lane_type());
  const std::string bits = width == 32 ? "" : std::to_string(width);
  if (!column.is_vector())
    return fmt::format("{}{}{}{}",
                       is_float    ? "float"
                       : is_signed ? "int"
                                   : "uint",
                       bits, bits.empty() ? "" : "_t", lengths);
  const std::string prefix = (is_float ? (bits.empty() ? "" : "f") : is_signed ? "i" : "u") + bits;
  if (type.is_matrix())
    return fmt::format("{}mat{}x{}{}", prefix, type.element_count(), column.lanes(), lengths);
  return fmt::format("{}vec{}{}", prefix, column.lanes(), lengths);
}

// Charges `budget` for each part, so that neither a declared length nor nesting drives the work.
std::optional<uint32_t> count_cells(Type type, uint32_t& budget) {
  if (budget == 0) return std::nullopt;
  --budget;
  if (type.lane_type().is_int() || type.lane_type().is_ieee_float()) return type.lanes();
  if (!type.is(Op::TypeStruct, Op::TypeArray, Op::TypeMatrix) || type.element_count() == 0)
    return std::nullopt;
  uint64_t count = 0;
  for (uint32_t i = 0; i < (type.is_struct() ? type.element_count() : 1); ++i) {
    const std::optional<uint32_t> part = count_cells(type.element(i), budget);
    if (!part) return std::nullopt;
    count += uint64_t{*part} * (type.is_struct() ? 1 : type.element_count());
  }
  return count <= kMostCells ? std::optional(static_cast<uint32_t>(count)) : std::nullopt;
}

}  // namespace

std::optional<uint32_t> cell_count(Type type) {
  uint32_t budget = 256;
  return count_cells(type, budget);
}

uint32_t known_cell_count(Type type) {
  const std::optional<uint32_t> count = cell_count(type);
  SPUR_ASSERT(count);
  return *count;
}

uint32_t first_cell_of(Type type, uint32_t element) {
  if (!type.is_struct()) return element * known_cell_count(type.element(0));
  uint32_t first = 0;
  for (uint32_t i = 0; i < element; ++i) first += known_cell_count(type.element(i));
  return first;
}

Variable add_varying(Module& module, StorageClass storage, Type type, Place place,
                     uint32_t qualities) {
  const Variable variable = add_global_variable(module, storage, type);
  module.decorate(variable, Decoration::Location, {literal(place.location)});
  if (place.component != 0)
    module.decorate(variable, Decoration::Component, {literal(place.component)});
  for (const auto& [quality, decoration] : kQualities) {
    if ((qualities & quality) != 0) module.decorate(variable, decoration);
  }
  return variable;
}

void retire(const Varying& varying, VariableReplacements& replacements) {
  for (const Access& access : varying.accesses) access.inst.erase();
  Vec<Inst> pointers = {varying.variable};
  for (uint32_t done = 0; done < pointers.size(); ++done) {
    for (const Use use : pointers[done].uses()) {
      if (use.user().as<AccessChain>()) pointers.push_back(use.user());
    }
  }
  while (pointers.size() > 1) pointers.pop().erase();
  replacements.retire(varying.variable);
}

Type Varying::type() const { return passes::StageVariable{variable, is_arrayed}.type(); }

std::string Varying::describe() const {
  const Cell& first = cells[0];
  return fmt::format(
      "{} ({}{}{} at location {}{})", ir::describe(variable), first.place.is_patch ? "patch " : "",
      (first.qualities & kPerPrimitive) != 0 ? "per-primitive " : "", name_of_type(type()),
      first.place.location,
      first.place.component == 0 ? "" : fmt::format(", component {}", first.place.component));
}

Interface::Interface(EntryPoint owner, StorageClass side, const std::set<Place>& pinned)
    : module(owner.module()), entry_point(owner), storage(side) {
  is_complete = !module.features.has_unmodelled_extension &&
                !module.features.has(Capability::GeometryShaderPassthroughNV);
  InstSet seen(module);
  size_t cells = 0;
  entry_point.for_each_id([&](Inst listed) {
    if (!is_global_variable(listed) || storage_of(listed) != storage || !seen.insert(listed))
      return;
    const auto variable = listed.as<Variable>();
    if (variable && is_built_in(variable)) return;
    Varying varying{variable, variable && passes::is_per_vertex(variable, entry_point.model())};
    if (!variable || cells > kMostCells || !CellFinder(varying).run()) {
      is_complete = false;
      return;
    }
    cells += varying.cells.size();
    varying.is_whole |= varying.cells.size() > kMostCellsToSplit;
    find_accesses(varying, entry_point);
    varying.must_stay |= varying.is_captured || variable.has(Trait::Linkage) ||
                         (storage == StorageClass::Input && !may_delete_unused_variable(variable));
    for (const Cell& cell : varying.cells) varying.must_stay |= pinned.contains(cell.place);
    varying.keeps_location |= varying.must_stay;
    varying.is_whole |= varying.must_stay || variable.initializer() ||
                        (varying.is_arrayed && variable.value_type().element_count() == 0);
    varyings.push_back(std::move(varying));
  });
}

uint32_t Interface::location_count() const {
  std::set<Place> locations;
  for (const Varying& varying : varyings) {
    for (const Cell& cell : varying.cells)
      locations.insert({cell.place.location, 0, cell.place.is_patch});
  }
  return static_cast<uint32_t>(locations.size());
}

uint32_t Interface::component_count() const {
  uint32_t count = 0;
  for (const Varying& varying : varyings) {
    for (const Cell& cell : varying.cells) count += components_taken(cell.kind.width, 1);
  }
  return count;
}

}  // namespace spur::pipeline
