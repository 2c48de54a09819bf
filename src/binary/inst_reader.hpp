// Decodes any one instruction by its grammar, and says what is wrong with a malformed one.
#pragma once

#include "binary/view.hpp"
#include "support/failure.hpp"

namespace spur::binary {

class InstReader {
 public:
  InstReader(View& view, DecodeOptions options) : view_(view), options_(options) {}

  // `inst` is the view's latest, and its words begin at `offset`.
  void read(InstView& inst, uint32_t offset);

  void note_opcode(Op op) {
    if (view_.opcodes_.contains(op)) return;
    view_.opcodes_.insert(op);
    if (!grammar::find(op)->is_universal) view_.restricted_opcodes_.push_back(op);
  }
  void note_enumerant(OperandKind kind, const grammar::Entry& entry) {
    const auto number = static_cast<EntryNumber>(&entry - grammar::tables::kEntries);
    if (noted_.contains(number)) return;
    noted_.insert(number);
    view_.enumerants_.push_back({kind, &entry});
  }

 private:
  enum class EntryNumber : uint32_t {};

  template <typename... Args>
  [[noreturn, gnu::cold]] void reject(fmt::format_string<const Args&...> format,
                                      const Args&... args) const {
    fail_at(ErrorKind::InvalidBinary, {.index = size_t{offset_} + at_}, format, args...);
  }
  std::string_view op_name() const { return grammar::name(inst_->op()); }

  [[noreturn, gnu::cold]] void reject_missing(OperandKind kind) const;
  void check_length(const grammar::Entry* entry) const;
  // These give false for something unknown, where that is allowed.
  bool read_operands(std::span<const grammar::OperandSpec> specs);
  bool read_operand(OperandKind kind);
  bool read_compound(OperandKind kind);
  bool read_extended_instruction();
  bool read_specialized_operation();
  bool read_enumerant(OperandKind kind, uint32_t value);

  void read_string();
  void read_number(uint32_t type_id);
  void read_case_literal();
  void define_result();
  void keep_as_unknown();

  View& view_;
  DecodeOptions options_;
  EnumSet<EntryNumber, kEntryCount> noted_;
  // The instruction being read, and the next of its words.
  InstView* inst_ = nullptr;
  const uint32_t* words_ = nullptr;
  OperandKind* kinds_ = nullptr;
  uint32_t offset_ = 0;
  uint32_t count_ = 0;
  uint32_t at_ = 0;
};

}  // namespace spur::binary
