// Lays a whole module out as text.
#include "text/disassembler.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "text/block_layout.hpp"
#include "text/commentary.hpp"
#include "text/line_printer.hpp"

namespace spur {
namespace text {
namespace {

using binary::InstView;

constexpr uint32_t kOpcodeColumn = 15;
constexpr uint32_t kIndentPerLevel = 2;

class Disassembler {
 public:
  Disassembler(const binary::View& view, const FriendlyNames* names,
               const DisassembleOptions& options)
      : view_(view),
        names_(names),
        options_(options),
        opcode_column_(options.indent ? kOpcodeColumn : 0),
        out_(view.words().size() * 8 + view.instructions().size() * opcode_column_ + 6144),
        printer_(view, names, options.color, out_),
        commentary_(view, options, opcode_column_, printer_, out_) {}

  TextBuffer run() && {
    if (options_.header) print_header(view_.header());
    const bool by_block = options_.nested_indent || options_.reorder_blocks;
    if (!by_block && !options_.comments && !options_.offsets && !options_.color &&
        !options_.allow_unknown && !view_.names_undefined_id()) {
      print_lines(view_, names_, opcode_column_, out_);
      return std::move(out_);
    }
    for (std::span<const InstView> rest = view_.instructions(); !rest.empty();) {
      if (by_block && rest[0].op() == Op::Label) {
        const auto end = std::ranges::find(rest, Op::FunctionEnd, &InstView::op);
        print_body({rest.begin(), end});
        rest = {end, rest.end()};
      } else {
        print_line(rest[0], 0);
        rest = rest.subspan(1);
      }
    }
    return std::move(out_);
  }

 private:
  // A format string would take a twentieth of the time of a small module.
  void print_header(const binary::Header& header) {
    const auto put = [&](std::string_view label, uint32_t number) {
      out_.put(label);
      out_.put_number(number);
    };
    put("; SPIR-V\n; Version: ", header.version >> 16 & 0xFF);
    put(".", header.version >> 8 & 0xFF);
    const uint32_t tool = header.generator >> 16;
    const std::string_view known = grammar::generator_name(tool);
    out_.put("\n; Generator: ");
    out_.put(known);
    if (known.empty()) out_.put(fmt::format("Unknown({})", tool));
    put("; ", header.generator & 0xFFFF);
    put("\n; Bound: ", header.bound);
    put("\n; Schema: ", header.schema);
    out_.put('\n');
  }

  void print_body(std::span<const InstView> body) {
    const uint32_t step = options_.nested_indent ? kIndentPerLevel : 0;
    for (const PlacedBlock& block : lay_out_blocks(view_, body, options_.reorder_blocks)) {
      if (options_.nested_indent) out_.put('\n');
      print_line(block.instructions[0], block.depth * step);
      for (const InstView& inst : block.instructions.subspan(1))
        print_line(inst, (block.depth + 1) * step);
    }
  }

  void print_line(const InstView& inst, uint32_t nesting) {
    if (options_.comments) commentary_.print_title(inst);
    const size_t line_start = out_.size();
    printer_.print(inst, opcode_column_, nesting);
    if (inst.is_unknown()) {
      out_.put("  ; note: ID bound may be incorrect after reassembly");
    } else if (options_.comments || options_.offsets) {
      commentary_.print_notes(inst, line_start);
    }
    out_.put('\n');
  }

  const binary::View& view_;
  const FriendlyNames* names_;
  const DisassembleOptions& options_;
  uint32_t opcode_column_;
  TextBuffer out_;
  InstPrinter printer_;
  Commentary commentary_;
};

}  // namespace

TextBuffer disassemble(std::span<const uint32_t> module, const DisassembleOptions& options) {
  const binary::View view(module, {.allow_unknown = options.allow_unknown});
  if (!options.friendly_names) return Disassembler(view, nullptr, options).run();
  const FriendlyNames names(view);
  return Disassembler(view, &names, options).run();
}

}  // namespace text

Result<std::string> disassemble(std::span<const uint32_t> module,
                                const DisassembleOptions& options) {
  return catch_failures([&] { return std::string(text::disassemble(module, options).view()); });
}

}  // namespace spur
