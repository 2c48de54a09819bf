// Turns assembly into words, an instruction at a time.
#pragma once

#include "text/symbols.hpp"

namespace spur::text {

class InstParser {
 public:
  InstParser(std::string_view text, bool preserve_numeric_ids);

  const Scanner& scanner() const { return scanner_; }
  // Appends the instruction that the scanner is at.
  void parse();
  // Gives the module, with the ids that could not be known until the whole text was read.
  std::span<const uint32_t> finish(uint32_t version, uint32_t generator);

 private:
  bool at_instruction_end() const;
  [[noreturn]] void reject_operand(std::string_view expected) const;
  std::string_view take_result();
  [[noreturn, gnu::cold]] void reject_result(std::string_view result) const;
  void record_value(Symbol& symbol);
  void record_declaration(Op op, Symbol& symbol);

  // These stop early if an immediate sets `is_raw_`.
  void parse_operands(std::span<const grammar::OperandSpec> specs);
  void parse_own_operands(std::span<const grammar::OperandSpec> specs);  // The same, inlined.
  void parse_operand(OperandKind kind);
  void parse_case_literal();
  void parse_typed_literal();
  void parse_extended_instruction();
  void parse_specialized_operation();
  void parse_enumerants(const grammar::Family& family);

  // Operands that the grammar says nothing about.
  void parse_without_grammar(std::string_view result);
  void parse_unknown();
  uint32_t parse_unknown_field(char opener, std::string_view meaning);
  void parse_raw_operands();
  void parse_raw_operand();

  uint32_t take_id();
  uint32_t emit_id(std::string_view token);
  void emit_immediate(std::string_view token);
  void emit_number(std::string_view token, NumberType type);
  void emit_any_number(std::string_view token, NumberType type);
  void emit_string(std::string_view token);
  void emit_escaped_string(std::string_view token);

  Scanner scanner_;
  Symbols symbols_;
  Vec<uint32_t, 2048> words_;
  // The words that hold a symbol's index in place of its id.
  Vec<uint32_t, 0> waiting_words_;

  // About the instruction being read.
  std::string_view opcode_;
  uint32_t first_word_ = 0;
  uint32_t type_ = 0;
  uint32_t first_id_operand_ = 0;
  bool is_raw_ = false;
};

}  // namespace spur::text
