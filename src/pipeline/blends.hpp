// How a stage that sees a whole primitive makes one value from those at its vertices: by picking a
// vertex, or by an interpolation that is written out.
#pragma once

#include <array>
#include <map>
#include <span>

#include "pipeline/gather.hpp"

namespace spur::pipeline {

// Equal blends have the same number.
enum class Blend : uint32_t { None };

class Blends {
 public:
  Blends(ir::EntryPoint earlier, ir::EntryPoint later);

  Blend of_vertex(ir::Inst index);
  // What `inst` makes of its operands, which are these blends of one value or None.
  Blend made_by(ir::Inst inst, std::span<const Blend> operands);

  // Whether its weights add up to 1. The other blends are steps on the way to such a one.
  bool is_complete(Blend blend) const;
  bool interpolates(Blend blend) const { return recipe_of(blend).kind > Kind::Vertex; }

  // That blend of the input, which holds scalars or vectors. It stands before `place`.
  ir::Inst load(Blend blend, ir::Variable input, ir::Inst place) const;

 private:
  enum class Kind : uint8_t {
    None,
    Vertex,
    Mix,      // Of two parts.
    Corners,  // Each part times its lane of TessCoord, added up.
    Row,      // Three parts side by side.
  };

  struct Recipe {
    auto operator<=>(const Recipe&) const = default;

    Kind kind = Kind::None;
    std::array<Blend, 3> parts = {};
    // The index of the vertex, or the number that is the ratio of a mix.
    ir::Handle value = 0;
    uint32_t cell = 0;
    uint32_t loads = 0;
  };

  const Recipe& recipe_of(Blend blend) const { return recipes_[raw(blend)]; }
  Blend intern(Recipe recipe);
  std::optional<uint32_t> corner_of(Origin weight) const;
  Blend scale(Blend blend, ir::Inst weight);
  Blend multiply(ir::Inst product, Blend left, Blend right);
  Blend add(Blend left, Blend right);
  Blend weigh(Blend row, ir::Inst weights);

  ir::Variable coordinates_;  // Null unless the stage tessellates triangles.
  std::vector<Recipe> recipes_ = {{}};
  std::map<Recipe, Blend> numbers_;
};

}  // namespace spur::pipeline
