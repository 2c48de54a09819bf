// SPIR-V as text: the assembler and the disassembler. Any number of threads may call them at once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/target_env.hpp"

namespace spur {

struct AssembleOptions {
  // Decides the module's version. Without it, a leading "; Version: 1.3" comment does, and failing
  // that the default environment.
  std::optional<TargetEnv> env;
  // Gives %12 the id 12. Other names take the numbers that are left.
  bool preserve_numeric_ids = false;
  // If set, receives the line on which each instruction begins, counted from zero.
  std::vector<uint32_t>* instruction_lines = nullptr;
};

// `text` is UTF-8, with or without a byte-order mark.
SPUR_API Result<std::vector<uint32_t>> assemble(std::string_view text,
                                                const AssembleOptions& options = {});

// The words that a file stands for, whether it holds a binary, a hexadecimal dump of one, or
// assembly. A binary keeps its byte order, and its instructions are not decoded.
SPUR_API Result<std::vector<uint32_t>> read_module(std::string_view contents,
                                                   const AssembleOptions& options = {});

struct DisassembleOptions {
  // Begins with comments that give the version, the generator and the id bound.
  bool header = true;
  // Lines the opcodes up in a column.
  bool indent = true;
  // Writes %v4float and %main instead of %7 and %4.
  bool friendly_names = true;
  // Adds section titles, and repeats decorations beside what they decorate.
  bool comments = false;
  // Gives each instruction's byte offset in a comment.
  bool offsets = false;
  // Indents blocks by how deep they are in structured control flow.
  bool nested_indent = false;
  // Lists blocks in the order of their control flow, instead of the module's.
  bool reorder_blocks = false;
  // Adds ANSI escape sequences.
  bool color = false;
  // Writes an instruction that the grammar does not describe as OpUnknown, instead of failing.
  bool allow_unknown = false;
};

// `module` may have either byte order. It need not be valid.
SPUR_API Result<std::string> disassemble(std::span<const uint32_t> module,
                                         const DisassembleOptions& options = {});

}  // namespace spur
