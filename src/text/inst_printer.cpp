#include "text/inst_printer.hpp"

#include <algorithm>

#include "text/numbers.hpp"

namespace spur::text {

using binary::InstView;
using grammar::Category;

namespace {

// For a name with its suffix, punctuation and colors.
constexpr size_t kRoomForId = FriendlyNames::kLongestName + 2 * TextBuffer::kSlack;

constexpr uint32_t kFewWords = 7;

char* write(char* at, std::string_view text) {
  std::memcpy(at, text.data(), text.size());
  return at + text.size();
}

}  // namespace

[[gnu::always_inline]] inline char* InstPrinter::write_name(char* at, uint32_t id) const {
  const std::string_view name = names_ ? names_->find(id) : std::string_view();
  return name.empty() ? write_number(at, id) : write_buffered(at, name);
}

[[gnu::always_inline]] inline char* InstPrinter::write_id_operand(char* at, uint32_t id) const {
  if (!color_) [[likely]]
    return write_name(write(at, " %"), id);
  at = write(write(write(at, " "), kYellow), "%");
  return write(write_name(at, id), kPlain);
}

[[gnu::always_inline]] inline char* InstPrinter::write_result(char* at, uint32_t id,
                                                              uint32_t column) const {
  if (color_) at = write(at, kBlue);
  if (column != 0) {
    const size_t size = std::string_view("% = ").size() + (write_name(at, id) - at);
    at = write_spaces(at, column - std::min<size_t>(size, column));
  }
  at = write_name(write(at, "%"), id);
  return write(color_ ? write(at, kPlain) : at, " = ");
}

void InstPrinter::print(const InstView& inst, uint32_t column, uint32_t nesting) {
  if (inst.is_unknown()) {
    out_.pad(column);
    return print_unknown(inst);
  }
  const std::string_view opcode = grammar::find(inst.op())->name();
  char* at = out_.room(kFewWords * kRoomForId + column + nesting + opcode.size());
  at =
      inst.result_id() != 0 ? write_result(at, inst.result_id(), column) : write_spaces(at, column);
  if (nesting != 0) at = std::fill_n(at, nesting, ' ');
  at = write_buffered(at, opcode);
  if (inst.type_id() != 0) at = write_id_operand(at, inst.type_id());
  // Most instructions are nothing but a few ids, and those need no further check for room.
  const OperandKind* const kinds = view_.kinds(inst);
  const std::span<const uint32_t> words =
      inst.words().first(std::min(inst.word_count(), kFewWords));
  uint32_t index = inst.first_operand();
  for (; index < words.size() && is_id(kinds[index]); ++index)
    at = write_id_operand(at, words[index]);
  out_.end_at(at);
  if (index < inst.word_count()) print_operands(inst, index);
}

void InstPrinter::print_name(uint32_t id) { out_.end_at(write_name(out_.room(kRoomForId), id)); }

void InstPrinter::print_operands(const InstView& inst, uint32_t first) {
  const OperandKind* const kinds = view_.kinds(inst);
  const std::span<const uint32_t> words = inst.words();
  for (uint32_t index = first; index < words.size(); ++index) {
    const OperandKind kind = kinds[index];
    if (is_id(kind)) {
      out_.end_at(write_id_operand(out_.room(kRoomForId), words[index]));
    } else if (kind == OperandKind::LiteralInteger && !color_) {
      out_.end_at(write_number(write(out_.room(TextBuffer::kSlack), " "), words[index]));
    } else if (kind != OperandKind::Continuation) {
      print_other_operand(inst, index, kind);
    }
  }
}

void InstPrinter::print_other_operand(const InstView& inst, uint32_t index, OperandKind kind) {
  out_.put(' ');
  const grammar::Family& family = grammar::family(kind);
  if (family.category == Category::Literal) {
    print_literal(inst, index, kind);
  } else {
    print_enumerants(family, inst.word(index));
  }
  set_color(kPlain);
}

void InstPrinter::print_unknown(const InstView& inst) {
  out_.put("OpUnknown(");
  out_.put_number(raw(inst.op()));
  out_.put(", ");
  out_.put_number(inst.word_count());
  out_.put(')');
  for (const uint32_t word : inst.words().subspan(1)) {
    out_.put(' ');
    out_.put_number(word);
  }
}

void InstPrinter::print_literal(const InstView& inst, uint32_t index, OperandKind kind) {
  using enum OperandKind;
  if (kind == LiteralString) return print_string(inst.string(index));
  const uint32_t word = inst.word(index);
  set_color(kRed);
  switch (kind) {
    case LiteralExtInstInteger: return print_extended_opcode(inst.ext_set(), word);
    case LiteralSpecConstantOpInteger:
      return out_.put(grammar::find(static_cast<Op>(word))->name().substr(2));
    case LiteralContextDependentNumber: print_typed_number(inst, index); break;
    case LiteralFloat: print_number({&word, 1}, kFloat32, out_); break;
    default: out_.put_number(word);
  }
  set_color(kPlain);
}

void InstPrinter::print_typed_number(const InstView& inst, uint32_t index) {
  const InstView& typed = inst.op() == Op::Switch ? *view_.definition(inst.word(1)) : inst;
  const NumberType type = NumberType::declared_by(view_.definition(typed.type_id())->words());
  const uint32_t size = type.width <= 32 ? 1 : (type.width - 1) / 32 + 1;
  print_number(inst.words().subspan(index, size), type, out_);
}

void InstPrinter::print_extended_opcode(ExtSet set, uint32_t opcode) {
  // spirv-as has no names for DebugBreak, and must be able to read this text.
  const grammar::Family* family = set == ExtSet::DebugBreak ? nullptr : grammar::family(set);
  const grammar::Entry* entry = family ? family->find(opcode) : nullptr;
  if (!entry) return out_.put_number(opcode);
  out_.put(entry->name());
}

void InstPrinter::print_string(std::string_view text) {
  out_.put('"');
  set_color(kGreen);
  // The two searches advance separately, so that each reads the text once.
  size_t quote = text.find('"');
  size_t backslash = text.find('\\');
  size_t done = 0;
  while (quote != backslash) {
    size_t& special = quote < backslash ? quote : backslash;
    out_.put(text.substr(done, special - done));
    out_.put('\\');
    done = special;
    special = text.find(text[done], done + 1);
  }
  out_.put(text.substr(done));
  set_color(kPlain);
  out_.put('"');
}

void InstPrinter::print_enumerants(const grammar::Family& family, uint32_t word) {
  if (family.category == Category::ValueEnum || word == 0) {
    // A few masks have no name for the empty set.
    const grammar::Entry* entry = family.find(word);
    return entry ? out_.put_buffered(entry->name()) : out_.put("!0");
  }
  for (uint32_t rest = word; rest != 0; rest &= rest - 1) {
    if (rest != word) out_.put('|');
    out_.put(family.find(rest & -rest)->name());
  }
}

std::string to_text(const binary::View& view, const InstView& inst, const FriendlyNames* names) {
  TextBuffer out;
  InstPrinter(view, names, false, out).print(inst);
  return std::string(out.view());
}

}  // namespace spur::text
