// Writes single instructions as assembly.
#pragma once

#include "text/friendly_names.hpp"

namespace spur::text {

// The parameter of an ANSI escape sequence.
inline constexpr std::string_view kPlain = "0";
inline constexpr std::string_view kRed = "31";
inline constexpr std::string_view kGreen = "32";
inline constexpr std::string_view kBlue = "34";
inline constexpr std::string_view kGrey = "1;30";

class InstPrinter {
 public:
  // Without `names`, ids are written as numbers.
  InstPrinter(const binary::View& view, const FriendlyNames* names, bool color, TextBuffer& out)
      : view_(view), names_(names), color_(color), out_(out) {}

  // The opcode goes at `column` if the result fits before it, and then `nesting` further right.
  void print(const binary::InstView& inst, uint32_t column = 0, uint32_t nesting = 0);
  // Those from word `first` on, each after a space.
  void print_operands(const binary::InstView& inst, uint32_t first);
  // Without its %.
  [[gnu::always_inline]] void print_name(uint32_t id) {
    const std::string_view name = names_ ? names_->find(id) : std::string_view();
    name.empty() ? out_.put_number(id) : out_.put_buffered(name);
  }

  void set_color(std::string_view color) {
    if (color_) [[unlikely]]
      print_escape(color);
  }

 private:
  [[gnu::always_inline]] void print_id_operand(uint32_t id) {
    color_ ? out_.put(" \x1b[33m%") : out_.put(" %");
    print_name(id);
    set_color(kPlain);
  }
  void print_other_operand(const binary::InstView& inst, uint32_t index, OperandKind kind);
  void print_result(uint32_t id, uint32_t column);
  void print_unknown(const binary::InstView& inst);
  void print_literal(const binary::InstView& inst, uint32_t index, OperandKind kind);
  void print_typed_number(const binary::InstView& inst, uint32_t index);
  void print_extended_opcode(ExtSet set, uint32_t opcode);
  void print_string(std::string_view text);
  void print_enumerants(const grammar::Family& family, uint32_t word);
  void print_escape(std::string_view color);

  const binary::View& view_;
  const FriendlyNames* names_;
  bool color_;
  TextBuffer& out_;
};

// One instruction on its own, for a message.
std::string to_text(const binary::View& view, const binary::InstView& inst,
                    const FriendlyNames* names);

}  // namespace spur::text
