// How each element of a local array was put together from memory, if it is no plain copy. HLSL's
// input patches are such arrays: each member of their structs comes from an input array of its own.
#pragma once

#include "passes/memory/original_reader.hpp"

namespace spur::passes {

// It gives the same bits each time, and costs less than a run-time index into registers.
bool only_reshapes(ir::Inst inst);

class ElementFormula {
 public:
  // Nothing unless it can serve all of the version's reads. `type` is that of the array.
  static std::optional<ElementFormula> of(const Version& version, ir::Type type,
                                          OriginalReader& reader, uint32_t& budget);

  void redirect_reads() const;

 private:
  struct Node {
    enum Kind : uint8_t {
      Unknown,
      Same,       // `value`, in every element.
      Fetched,    // From the source of that `number`.
      Operation,  // Like `value`, on the children.
      Parts,      // The children are its members.
      Elements,   // The only child is any of them.
    };
    Kind kind = Unknown;
    ir::Type type;
    ir::Inst value;
    uint32_t number = 0;
    std::vector<Node> children;
  };
  struct Source {
    Original original;
    CopyingLoads loads;
    std::vector<OriginalRead> reads;
  };
  // Where the indexes of a read lead.
  struct Target {
    const Node* node;
    OriginalRead element;
    std::span<const ir::Inst> further;  // Those that go on inside the node's value.
  };
  // For each element of a listed array, or else once, the fills of one part.
  using FillColumn = Vec<std::span<const Fill>>;

  ElementFormula(const Version& version, OriginalReader& reader, uint32_t& budget)
      : version_(&version), reader_(&reader), budget_(&budget) {}

  bool spend(size_t steps) const;
  Node describe_fills(const FillColumn& column, ir::Type type, uint32_t level, bool is_listed);
  Node describe_values(const Column& column, uint32_t depth);
  std::optional<uint32_t> add_source(const Column& column);

  Target find_target(const VersionRead& read) const;
  bool note_read(const VersionRead& read);
  bool note_fetches(const Node& node, const OriginalRead& element);
  ir::Inst build(const Node& node, const OriginalRead& element) const;
  void redirect(const VersionRead& read) const;

  const Version* version_;
  OriginalReader* reader_;
  uint32_t* budget_;
  Node root_;
  std::vector<Source> sources_;
};

}  // namespace spur::passes
