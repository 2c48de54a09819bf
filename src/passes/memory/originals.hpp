// Finds where the parts of a local copy came from.
#pragma once

#include "ir/builder.hpp"
#include "passes/memory/fillings.hpp"

namespace spur::passes {

// The same part of every element of an array. Either the values are listed, one for each element,
// or one value stands for all trips of a nest of loops.
struct Column {
  Vec<ir::Inst> values;
  ir::Place::Path counters;  // Of those loops, in the order of the array's indexes.
  ir::Block loop;            // The outermost of them, or null.

  bool is_same_throughout() const;
};

// The memory that some fills copy. The first `levels()` indexes into the copy choose a place there,
// and any further ones go on from that place. A plain copy has no such levels; one that is
// gathered, as by `a[i] = lights[2 * i + 1].color`, has.
class Original {
 public:
  // `fills` cover `type` exactly. `rules` and `budget` are those of origin_of().
  static std::optional<Original> of(std::span<const Fill> fills, ir::Type type,
                                    const ir::OriginRules& rules, uint32_t& budget);
  static std::optional<Original> of(const Column& column, const ir::OriginRules& rules,
                                    uint32_t& budget);

  // One of the places. The others differ from it where varies() says.
  const ir::Place& place() const { return place_; }
  uint32_t levels() const { return levels_; }
  bool varies(uint32_t level) const { return (varying_ >> level & 1) != 0; }

  // Computed again if the loops computed it.
  ir::Inst root_for(ir::Inst before) const;
  // The ids that lead to the place that `chosen` choose, which are 32 bits wide.
  ir::OperandList indexes_for(std::span<const ir::Inst> chosen, ir::Inst before) const;

 private:
  // A part of the copy, and the place that it equals.
  struct Part {
    ir::Place::Path path;
    ir::Place origin;
    ir::Block loop;  // The outermost that copies it, or null.
  };
  // The index `start + step * trips` of the loop at `header`. The step is 1 or -1.
  struct Counter {
    ir::Block header;
    int64_t start;
    int64_t step;
  };

  static std::vector<Part> parts_of(std::span<const Fill> fills, const ir::OriginRules& rules,
                                    uint32_t& budget);
  static std::optional<Original> at_depth(std::vector<Part> parts, uint32_t levels);
  bool match_loops(std::span<const Part> parts);
  bool match_progression(std::span<const Part> parts);
  const Counter* counter_at(ir::Block header) const;
  bool can_repeat(ir::Inst value, uint32_t& fuel) const;
  ir::Inst repeat(ir::Inst value, std::span<const ir::Inst> chosen, ir::Inst before) const;

  ir::Place place_;
  uint32_t levels_ = 0;
  uint64_t varying_ = 0;
  // Either the nest at `loop_` computes the varying indexes, or the only one grows by `stride_`.
  ir::Block loop_;
  Vec<Counter, 2> counters_;
  int64_t stride_ = 0;
};

}  // namespace spur::passes
