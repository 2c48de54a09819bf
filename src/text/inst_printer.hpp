// Writes single instructions as assembly.
#pragma once

#include <string>

#include "text/friendly_names.hpp"

namespace spur::text {

inline constexpr std::string_view kPlain = "\x1b[0m";
inline constexpr std::string_view kRed = "\x1b[31m";
inline constexpr std::string_view kGreen = "\x1b[32m";
inline constexpr std::string_view kYellow = "\x1b[33m";
inline constexpr std::string_view kBlue = "\x1b[34m";
inline constexpr std::string_view kGrey = "\x1b[1;30m";

class InstPrinter {
 public:
  // Without `names`, ids are written as numbers.
  InstPrinter(const binary::View& view, const FriendlyNames* names, bool color, TextBuffer& out)
      : view_(view), names_(names), color_(color), out_(out) {}

  // The opcode goes at `column` if the result fits before it, and then `nesting` further right.
  // `column` is at most 32.
  void print(const binary::InstView& inst, uint32_t column = 0, uint32_t nesting = 0);
  // Those from word `first` on, each after a space.
  void print_operands(const binary::InstView& inst, uint32_t first);
  // Without its %.
  void print_name(uint32_t id);

  void set_color(std::string_view color) {
    if (color_) [[unlikely]]
      out_.put(color);
  }

 private:
  // These write to room that has been made, and give the end of what they wrote.
  char* write_name(char* at, uint32_t id) const;
  char* write_id_operand(char* at, uint32_t id) const;
  char* write_result(char* at, uint32_t id, uint32_t column) const;

  void print_other_operand(const binary::InstView& inst, uint32_t index, OperandKind kind);
  void print_unknown(const binary::InstView& inst);
  void print_literal(const binary::InstView& inst, uint32_t index, OperandKind kind);
  void print_typed_number(const binary::InstView& inst, uint32_t index);
  void print_extended_opcode(ExtSet set, uint32_t opcode);
  void print_string(std::string_view text);
  void print_enumerants(const grammar::Family& family, uint32_t word);

  const binary::View& view_;
  const FriendlyNames* names_;
  bool color_;
  TextBuffer& out_;
};

// One instruction on its own, for a message.
std::string to_text(const binary::View& view, const binary::InstView& inst,
                    const FriendlyNames* names);

}  // namespace spur::text
