// One side of what two stages exchange: its variables, number by number, and their accesses.
#pragma once

#include <set>

#include "edit/declarations.hpp"

namespace spur::pipeline {

struct Place {
  auto operator<=>(const Place&) const = default;

  uint32_t location = 0;
  uint32_t component = 0;
  bool is_patch = false;
};

// A mask of the decorations that numbers must agree in to share a location.
enum Quality : uint32_t {
  kFlat = 1,
  kNoPerspective = 2,
  kCentroid = 4,
  kRelaxed = 8,
  kPatch = 16,
  kPerPrimitive = 32,
};
inline constexpr uint32_t kInterpolation = kFlat | kNoPerspective | kCentroid;
inline constexpr std::pair<Quality, Decoration> kQualities[] = {
    {kFlat, Decoration::Flat},         {kNoPerspective, Decoration::NoPerspective},
    {kCentroid, Decoration::Centroid}, {kRelaxed, Decoration::RelaxedPrecision},
    {kPatch, Decoration::Patch},       {kPerPrimitive, Decoration::PerPrimitiveEXT}};

// A scalar type, in terms that hold in any module.
struct NumberKind {
  auto operator<=>(const NumberKind&) const = default;
  static NumberKind of(ir::Type scalar) {
    return {scalar.is_float(), scalar.is_signed(), scalar.width()};
  }
  ir::Type type_in(ir::Module& module) const {
    return is_float ? module.float_type(width) : module.int_type(width, is_signed);
  }

  bool is_float;
  bool is_signed;
  uint32_t width;
};

// One number of a variable.
struct Cell {
  Place place;
  NumberKind kind;
  uint32_t qualities;
  uint32_t lane;  // In its vector.
};

// A load or a store of cells that are known now.
struct Access {
  ir::LoadOrStore inst;
  uint32_t first_cell;
  ir::AccessChain vertex_chain;  // Its first index picks the vertex; null if there is none.
};

struct Varying {
  // Of one vertex or primitive, if it is arrayed.
  ir::Type type() const;
  // As in "'uv' (vec2 at location 1)".
  std::string describe() const;

  ir::Variable variable;
  bool is_arrayed = false;
  std::vector<Cell> cells = {};  // In the order of its type.
  std::vector<Access> accesses = {};
  bool is_read = false;
  // It cannot be taken apart: `accesses` are not all, or it has more to it than its cells say.
  bool is_whole = false;
  bool keeps_location = false;
  // Something other than a load or a store takes a pointer into it.
  bool escapes = false;
  // It has an effect even if the next stage ignores it.
  bool must_stay = false;
  bool is_captured = false;
};

struct Interface {
  // Built-ins are left out. A variable with one of the `pinned` places must stay.
  Interface(ir::EntryPoint entry_point, StorageClass storage, const std::set<Place>& pinned = {});

  uint32_t location_count() const;
  uint32_t component_count() const;

  ir::Module& module;
  ir::EntryPoint entry_point;
  StorageClass storage;
  std::vector<Varying> varyings;
  // False if it has a variable whose places are not known.
  bool is_complete = true;
};

// One that no entry point lists yet.
ir::Variable add_varying(ir::Module& module, StorageClass storage, ir::Type type, Place place,
                         uint32_t qualities);

// Erases its loads, which nothing may use, its stores and its access chains. The variable goes
// when `replacements` is committed.
void retire(const Varying& varying, ir::VariableReplacements& replacements);

// How many numbers a value of the type holds. Nothing if that is not known, or too many.
std::optional<uint32_t> cell_count(ir::Type type);
// These are for a type that has a count. The second says where an element begins.
uint32_t known_cell_count(ir::Type type);
uint32_t first_cell_of(ir::Type type, uint32_t element);

}  // namespace spur::pipeline
