// All the modules of a link, as one pool of instructions. The linker does not use the IR: it
// changes next to nothing inside functions, and must take modules that are far from valid.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "grammar/grammar.hpp"
#include "semantics/sections.hpp"
#include "support/vec.hpp"

namespace spur::linking {

// An instruction's place in the pool, which also stands for its result in operands. 0 is none.
// Those of the inputs keep their order.
using Id = uint32_t;

// In the order of the output.
// An instruction that is being put together. The result is added by the pool.
class Draft {
 public:
  explicit Draft(Op op, Id type = 0);

  Draft& id(Id operand) { return append(operand, OperandKind::IdRef); }
  Draft& literal(uint32_t value) { return append(value, OperandKind::LiteralInteger); }
  Draft& string(std::string_view text);
  Draft& append(uint32_t word, OperandKind kind);

 private:
  friend class Program;

  Vec<uint32_t> words_;
  Vec<OperandKind> kinds_;
};

// One input.
struct Unit {
  std::string name;
  uint32_t version = 0;
  Id memory_model = 0;
};

class Program {
 public:
  Program() { insts_.push_back({}); }

  std::vector<Unit> units;

  // One more than the last instruction.
  Id size() const { return insts_.size(); }
  // It may hold instructions that are no longer live.
  std::vector<Id>& section(Section which) { return sections_[raw(which)]; }
  const std::vector<Id>& section(Section which) const { return sections_[raw(which)]; }

  // Spans and strings last until the next addition. Word 0 is the opcode.
  std::span<const uint32_t> words(Id inst) const {
    return {words_.data() + insts_[inst].first, insts_[inst].count};
  }
  std::span<const OperandKind> kinds(Id inst) const {
    return {kinds_.data() + insts_[inst].first, insts_[inst].count};
  }
  std::string_view string(Id inst, uint32_t at) const {
    return reinterpret_cast<const char*>(&words(inst)[at]);
  }
  Op op(Id inst) const { return static_cast<Op>(words(inst)[0]); }
  // The id in word `at`, or what has replaced it.
  Id operand(Id inst, uint32_t at) const { return resolve(words(inst)[at]); }
  uint32_t unit_of(Id inst) const { return insts_[inst].unit; }
  const std::string& unit_name(Id inst) const { return units[unit_of(inst)].name; }
  Section section_of(Id inst) const { return insts_[inst].section; }

  // Visits the type and the ids that `inst` uses, as operand() gives them.
  template <typename Visit>
  void for_each_operand(Id inst, Visit&& visit) const {
    for (uint32_t at = 1; at < insts_[inst].count; ++at) {
      const OperandKind kind = kinds(inst)[at];
      if (is_id(kind) && kind != OperandKind::IdResult) visit(operand(inst, at));
    }
  }

  // Appends to the section. Ids in `words` are the pool's.
  Id add(Section section, uint32_t unit, std::span<const uint32_t> words,
         std::span<const OperandKind> kinds);
  Id add(Section section, uint32_t unit, const Draft& draft) {
    return add(section, unit, draft.words_, draft.kinds_);
  }
  // Appends the words of `inst` from `first` on.
  Draft& copy_operands(Id inst, uint32_t first, Draft& draft) const;
  void set_word(Id inst, uint32_t at, uint32_t word) { words_[insts_[inst].first + at] = word; }

  // Names and decorations die with their target.
  bool is_live(Id inst) const;
  void remove(Id inst) { insts_[inst].is_removed = true; }
  // Removes `inst`, with its body if it is a function, and gives its uses to `survivor`.
  void replace(Id inst, Id survivor);
  Id resolve(Id id) const {
    while (insts_[id].survivor != 0) id = insts_[id].survivor;
    return id;
  }

  // The OpFunctionEnd of an input's function.
  Id end_of(Id function) const;

 private:
  struct Inst {
    uint32_t first;
    uint32_t unit;
    Id survivor;
    uint16_t count;
    Section section;
    bool is_removed;
  };

  Vec<Inst, 0> insts_;
  Vec<uint32_t, 0> words_;
  Vec<OperandKind, 0> kinds_;
  std::array<std::vector<Id>, kSectionLimit> sections_;
};

inline bool is_variable(Op op) { return one_of(op, Op::Variable, Op::UntypedVariableKHR); }

// The words of OpFunction, OpFunctionCall and the two variable instructions.
inline constexpr uint32_t kTypeWord = 1;
inline constexpr uint32_t kStorageWord = 3;
inline constexpr uint32_t kCalleeWord = 3;
inline constexpr uint32_t kFunctionTypeWord = 4;
inline constexpr uint32_t kFirstArgumentWord = 4;

}  // namespace spur::linking
