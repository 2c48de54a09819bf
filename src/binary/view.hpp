// A module's words, decoded once and read in place. The validator, the disassembler and the IR's
// loader all work on this.
#pragma once

#include <span>
#include <string_view>

#include "grammar/grammar.hpp"
#include "support/hash_index.hpp"
#include "support/vec.hpp"

namespace spur::binary {

inline constexpr uint32_t kMagic = 0x07230203;
inline constexpr uint32_t kHeaderWords = 5;
inline constexpr uint32_t kMaxInstructionWords = 0xFFFF;

constexpr uint32_t byte_swap(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

struct Header {
  uint32_t version = 0;
  uint32_t generator = 0;
  uint32_t bound = 0;
  uint32_t schema = 0;
};

// One instruction. Word 0 holds its opcode and length.
class InstView {
 public:
  InstView() = default;

  Op op() const { return op_; }
  uint32_t word_count() const { return word_count_; }
  uint32_t word(uint32_t index) const {
    SPUR_ASSERT(index < word_count_);
    return words_[index];
  }
  std::span<const uint32_t> words() const { return {words_, word_count_}; }
  bool has_type() const { return first_operand_ == 3; }
  bool has_result() const { return first_operand_ != 1; }
  // 0 where the instruction has none.
  uint32_t type_id() const { return has_type() ? words_[1] : 0; }
  uint32_t result_id() const { return has_result() ? words_[first_operand_ - 1] : 0; }
  // The first word after the result and its type.
  uint32_t first_operand() const { return first_operand_; }
  // The literal string that begins at word `index`.
  std::string_view string(uint32_t index) const {
    return reinterpret_cast<const char*>(words_ + index);
  }
  // For an extended instruction, and for the import of a set.
  ExtSet ext_set() const { return ext_set_; }
  // Only with DecodeOptions::allow_unknown. All its operands are then literals.
  bool is_unknown() const { return is_unknown_; }

 private:
  friend class Decoder;
  friend class InstReader;

  InstView(const uint32_t* words, uint8_t first_operand)
      : words_(words),
        op_(static_cast<Op>(words[0] & 0xFFFF)),
        word_count_(static_cast<uint16_t>(words[0] >> 16)),
        first_operand_(first_operand),
        ext_set_(ExtSet::Unknown),
        is_unknown_(false) {}

  const uint32_t* words_;
  Op op_;
  uint16_t word_count_;
  uint8_t first_operand_;
  ExtSet ext_set_;
  bool is_unknown_;
};

struct Enumerant {
  OperandKind kind;
  const grammar::Entry* entry;
};

// Whether OpSpecConstantOp can encode the instruction. The validator allows fewer.
bool can_be_specialized(const grammar::Entry& entry);

struct DecodeOptions {
  // Keeps instructions that the grammar does not describe, instead of failing on them.
  bool allow_unknown = false;
};

class View {
 public:
  // Takes either byte order. `words` must outlive the view. Throws a Failure if they do not follow
  // the grammar or define an id twice; nothing else is checked, not even that ids are defined.
  explicit View(std::span<const uint32_t> words, DecodeOptions options = {});
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  const Header& header() const { return header_; }
  // In the host's byte order, header included.
  std::span<const uint32_t> words() const { return words_; }
  bool was_byte_swapped() const { return !swapped_words_.empty(); }
  std::span<const InstView> instructions() const { return instructions_; }
  bool contains(Op op) const { return opcodes_.contains(op); }
  const OpSet& opcodes() const { return opcodes_; }
  // Each once: the opcodes that need a capability, an extension or a version, and the enumerants.
  // Of those, some that need nothing are left out, and so are some that the Shader capability
  // enables, for which omits_shader_enumerant() stands.
  std::span<const Op> restricted_opcodes() const { return restricted_opcodes_; }
  std::span<const Enumerant> enumerants() const { return enumerants_; }
  bool omits_shader_enumerant() const { return omits_shader_enumerant_; }
  uint32_t largest_id() const { return largest_id_; }

  uint32_t index_of(const InstView& inst) const {
    return static_cast<uint32_t>(&inst - instructions_.data());
  }
  uint32_t word_offset_of(const InstView& inst) const {
    return static_cast<uint32_t>(inst.words().data() - words_.data());
  }

  // What each word of `inst` is, indexed like its words. A pair is given as its two members, and
  // the words after the first of a string or a wide number as Continuation.
  const OperandKind* kinds(const InstView& inst) const {
    return kinds_.data() + word_offset_of(inst);
  }

  // The ordinal_of() each word that names an id other than its result, and 0 for the other words.
  // Indexed like words().
  std::span<const uint32_t> ordinals() const { return ordinals_; }
  bool names_undefined_id() const { return names_undefined_id_; }

  // One more than the index of the instruction that defines `id`, or 0 if none does.
  uint32_t ordinal_of(uint32_t id) const {
    return id < dense_ordinals_.size() ? dense_ordinals_.data()[id] : sparse_ordinal_of(id);
  }
  // Null if `id` is not defined.
  const InstView* definition(uint32_t id) const {
    const uint32_t ordinal = ordinal_of(id);
    return ordinal == 0 ? nullptr : instructions_.data() + (ordinal - 1);
  }

 private:
  friend class Decoder;
  friend class InstReader;

  uint32_t sparse_ordinal_of(uint32_t id) const;

  std::span<const uint32_t> words_;
  Header header_;
  uint32_t largest_id_ = 0;
  bool names_undefined_id_ = false;
  bool omits_shader_enumerant_ = false;
  Vec<uint32_t, 0> swapped_words_;
  Vec<InstView, 480> instructions_;
  Vec<OperandKind, 2048> kinds_;
  Vec<uint32_t, 1536> ordinals_;
  // The declared bound must not decide how much memory is used, so ids far beyond the module's
  // size are hashed.
  Vec<uint32_t, 384> dense_ordinals_;
  HashIndex sparse_ordinals_;
  OpSet opcodes_;
  Vec<Op> restricted_opcodes_;
  Vec<Enumerant, 32> enumerants_;
};

}  // namespace spur::binary
