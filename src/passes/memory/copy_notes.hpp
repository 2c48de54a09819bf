// The scalar variables that stand in for a local copy, and say where it came from.
#pragma once

#include "passes/memory/alternatives.hpp"

namespace spur::passes {

class CopyNotes {
 public:
  // False if a place cannot be noted, or the sources become more than `most`.
  bool add_sources(const Alternatives& value, uint32_t most);
  size_t source_count() const { return sources_.size(); }
  bool can_serve(const VersionRead& read) const;

  // These edit the function, in this order. `type` is that of the copy.
  void declare(ir::Function function, ir::Type type);
  void write(const Alternatives& value, ir::Inst before) const;
  void redirect(ir::Load load) const;

 private:
  // A constant, or the places that differ only in the indexes of arrays.
  struct Source {
    ir::Inst constant;
    ir::Place shape;  // Its noted indexes are 0.
    uint32_t first_note = 0;
  };
  using Values = Vec<ir::Inst, 4>;  // One for each note.

  std::vector<Source>::const_iterator source_of(const Alternatives& value) const;
  Values values_of(const Alternatives& value, ir::Inst before) const;
  Values values_of_choice(const Alternatives& value) const;
  ir::Inst load_from(const Source& source, const VersionRead& read, ir::Inst before) const;

  std::vector<Source> sources_;
  uint32_t count_ = 1;
  Vec<ir::Variable, 4> notes_;  // The first holds the number of the source.
};

}  // namespace spur::passes
