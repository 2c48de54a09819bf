// The comments of a disassembly: titles above sections, and notes after instructions.
#pragma once

#include "spur/text.hpp"
#include "text/inst_printer.hpp"

namespace spur::text {

class Commentary {
 public:
  Commentary(const binary::View& view, const DisassembleOptions& options, uint32_t opcode_column,
             InstPrinter& printer, TextBuffer& out);

  // Writes a title if `inst` begins a section.
  void print_title(const binary::InstView& inst);
  // Writes what there is to say about `inst`, whose text began at `line_start`.
  void print_notes(const binary::InstView& inst, size_t line_start);

 private:
  enum class Title : uint8_t { Debug, Annotations, Types };

  void link_decorations();
  void begin_title(std::string_view title);
  void print_title_once(Title title, std::string_view text);
  void align(size_t line_start);

  const binary::View& view_;
  const DisassembleOptions& options_;
  uint32_t opcode_column_;
  InstPrinter& printer_;
  TextBuffer& out_;
  // By ordinal: a definition's first OpDecorate, and an OpDecorate's next one on the same target.
  Vec<uint32_t, 0> next_decoration_;
  EnumSet<Title, 3> titled_;
  size_t note_column_ = 0;
};

}  // namespace spur::text
