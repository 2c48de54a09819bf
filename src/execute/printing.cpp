// DebugPrintf, and the printf of OpenCL.std.
#include <fmt/core.h>

#include "execute/side_effects.hpp"
#include "text/printf_format.hpp"

namespace spur::execute {
namespace {

// Values as the records of DebugPrintf hold them.
struct Record {
  void add(Scalar scalar, std::span<const Cell> lanes) {
    const bool is_half = scalar.is_float() && scalar.width == 16;
    types.push_back({static_cast<uint32_t>(lanes.size()), is_half ? 32U : scalar.width,
                     scalar.kind == Scalar::Kind::Signed});
    for (const Cell cell : lanes) {
      words.push_back(
          static_cast<uint32_t>(is_half ? from_real(to_real(cell.bits, 16), 32) : cell.bits));
      if (scalar.width > 32) words.push_back(static_cast<uint32_t>(cell.bits >> 32));
    }
  }

  Vec<text::ArgumentType> types;
  Vec<uint32_t> words;
};

// As in "%-8.2v4hlf".
struct Conversion {
  std::string style;  // Flags, width and precision.
  std::string_view length;
  char letter;
};

std::string_view take_while(std::string_view& text, std::string_view allowed) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
  text.remove_prefix(taken.size());
  return taken;
}

// `format` is what follows the percent sign.
Conversion take_conversion(std::string_view& format) {
  const std::string_view style = take_while(format, "-+ #.0123456789");
  take_while(format, "v0123456789");
  const std::string_view length = take_while(format, "hl");
  if (format.find_first_of("diouxXfFeEgGaAcsp%") != 0)
    undefined_behaviour("the format has an unknown conversion");
  const char letter = format.front();
  format.remove_prefix(1);
  return {std::string(style), length, letter};
}

std::string padded(const Conversion& conversion, std::string_view text) {
  const auto number_at = [&](size_t at) {
    return std::min<size_t>(std::strtoul(conversion.style.c_str() + at, nullptr, 10), 999);
  };
  const size_t dot = conversion.style.find('.');
  if (dot != std::string::npos) text = text.substr(0, number_at(dot + 1));
  const bool is_left = conversion.style.starts_with('-');
  const size_t width = number_at(is_left ? 1 : 0);
  return is_left ? fmt::format("{:<{}}", text, width) : fmt::format("{:>{}}", text, width);
}

std::string numbers(const Conversion& conversion, const Type& type, const Cell* cells) {
  Scalar scalar = type.scalar;
  if (!scalar.is_float()) {
    // A kernel's integers have no sign, and narrow ones have been promoted.
    scalar.kind = Scalar::Kind::Signed;
    if (conversion.length == "h" || conversion.length == "hh")
      scalar.width = conversion.length == "h" ? 16 : 8;
  }
  std::string text;
  for (uint32_t lane = 0; lane < type.cells; ++lane) {
    const Cell cell{cells[lane].bits & low_bits(scalar.width)};
    Record record;
    record.add(scalar, {&cell, 1});
    text += lane == 0 ? "" : ",";
    text +=
        text::expand_format('%' + conversion.style + conversion.letter, record.types, record.words);
  }
  return text;
}

}  // namespace

void SideEffects::print(Invocation& invocation, Operation operation) const {
  const binary::View& view = program_.declarations.view();
  const std::string_view format =
      view.definition(view.instructions()[operation.inst.index].word(5))->string(2);
  Record record;
  for (size_t i = 0; i < operation.inst.operands.size(); ++i)
    record.add(operation.type_of(i).scalar, {operation.cells(i), operation.type_of(i).cells});
  launch_.on_print(invocation.number, text::expand_format(format, record.types, record.words));
}

std::string SideEffects::string_at(Invocation& invocation, Cell pointer) {
  const Type letter = Type::of({Scalar::Kind::Unsigned, 8});
  for (std::string text;; ++pointer.bits) {
    Cell cell;
    memory_.load(invocation, pointer, letter, &cell);
    if (!cell.is_defined()) undefined_behaviour("a string has no end");
    if (text.size() > 1 << 16) unsupported("a string of over 64 KB");
    ++memory_.host().inputs().unpaid_steps;
    if (cell.bits == 0) return text;
    text += static_cast<char>(cell.bits);
  }
}

void SideEffects::print_in_kernel(Invocation& invocation, Operation operation) {
  const std::string format = string_at(invocation, *operation.cells(0));
  std::string line;
  std::string strings = format;
  size_t next = 1;
  for (std::string_view rest = format; !rest.empty();) {
    const char first = rest.front();
    rest.remove_prefix(1);
    const Conversion conversion = first == '%' ? take_conversion(rest) : Conversion{.letter = '%'};
    if (conversion.letter == '%') {
      line += first;
      continue;
    }
    if (next == operation.inst.operands.size()) undefined_behaviour("the format lacks an argument");
    const Cell* cells = operation.cells(next);
    const Type& type = operation.type_of(next++);
    if (conversion.letter == 's') {
      const std::string text = string_at(invocation, *cells);
      strings += text;
      line += padded(conversion, text);
    } else {
      line += conversion.letter == 'c'
                  ? padded(conversion, std::string(1, static_cast<char>(cells->bits)))
                  : numbers(conversion, type, cells);
    }
  }
  *operation.result() = {};
  if (launch_.on_print) launch_.on_print(invocation.number, line);
  if (!launch_.is_exacting) return;
  // Numbers are compared as numbers, since the last digits of a float may differ.
  record_event(invocation, operation);
  uint64_t hash = 0;
  for (const char letter : strings) hash = mix(hash, static_cast<uint8_t>(letter));
  memory_.host()[Resource{.kind = Resource::Kind::Events, .index = invocation.number}].store(
      (invocation.events + 1) * kEventBytes - kCellBytes, {Scalar::Kind::Unsigned, 64}, {hash},
      operation.inst.index);
}

}  // namespace spur::execute
