#include "text/inst_printer.hpp"

#include <algorithm>

#include "text/numbers.hpp"

namespace spur::text {

using binary::InstView;
using grammar::Category;

namespace {

size_t digit_count(uint32_t number) {
  size_t count = 1;
  for (uint64_t limit = 10; limit <= number; limit *= 10) ++count;
  return count;
}

}  // namespace

void InstPrinter::print(const InstView& inst, uint32_t column, uint32_t nesting) {
  if (inst.result_id() != 0) {
    print_result(inst.result_id(), column);
  } else {
    out_.pad(column);
  }
  if (inst.is_unknown()) return print_unknown(inst);
  if (nesting != 0) out_.pad(nesting);
  out_.put_buffered(grammar::find(inst.op())->name());
  if (inst.type_id() != 0) print_id_operand(inst.type_id());
  print_operands(inst, inst.first_operand());
}

void InstPrinter::print_operands(const InstView& inst, uint32_t first) {
  const OperandKind* const kinds = view_.kinds(inst);
  const std::span<const uint32_t> words = inst.words();
  for (uint32_t index = first; index < words.size(); ++index) {
    if (is_id(kinds[index])) {
      print_id_operand(words[index]);
    } else if (kinds[index] != OperandKind::Continuation) {
      print_other_operand(inst, index, kinds[index]);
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

inline void InstPrinter::print_result(uint32_t id, uint32_t column) {
  set_color(kBlue);
  if (column != 0) {
    const size_t name_size = names_ ? names_->find(id).size() : digit_count(id);
    const size_t size = std::string_view("% = ").size() + name_size;
    out_.pad(column - std::min<size_t>(size, column));
  }
  out_.put('%');
  print_name(id);
  set_color(kPlain);
  out_.put(" = ");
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

void InstPrinter::print_escape(std::string_view color) {
  out_.put("\x1b[");
  out_.put(color);
  out_.put('m');
}

std::string to_text(const binary::View& view, const InstView& inst, const FriendlyNames* names) {
  TextBuffer out;
  InstPrinter(view, names, false, out).print(inst);
  return std::move(out).take();
}

}  // namespace spur::text
