// Recovers what a front end left in a module: source files and command lines.
#include <algorithm>
#include <set>

#include "binary/view.hpp"
#include "inspect/safe_paths.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"

namespace spur {
namespace inspect {
namespace {

using binary::InstView;
using binary::View;

// The word of an extended instruction's first argument.
constexpr uint32_t kFirstArgument = 5;

// The opcode, with the IR's own for a debug instruction, and OpNop for an unknown one.
Op opcode_of(const InstView& inst) {
  if (inst.is_unknown()) return Op::Nop;
  const bool is_debug = one_of(inst.op(), Op::ExtInst, Op::ExtInstWithForwardRefsKHR) &&
                        one_of(inst.ext_set(), ExtSet::ShaderDebug, ExtSet::OpenClDebug);
  const bool has_own_opcode = is_debug && inst.word(4) < kOpLimit - kFirstDebugOp;
  return has_own_opcode ? static_cast<Op>(kFirstDebugOp + inst.word(4)) : inst.op();
}

// The OpString that word `index` names. Empty if the operand is left out or is DebugInfoNone.
std::string_view string_at(const View& view, const InstView& inst, uint32_t index) {
  if (index >= inst.word_count()) return {};
  const InstView* string = view.definition(inst.word(index));
  if (string && string->op() == Op::String) return string->string(2);
  if (string && opcode_of(*string) == Op::DebugInfoNone) return {};
  fail_at(ErrorKind::InvalidModule, {.index = view.word_offset_of(inst)},
          "{} needs an OpString, and id {} is not one", grammar::name(opcode_of(inst)),
          inst.word(index));
}

std::vector<SourceFile> read_files(const View& view) {
  std::vector<SourceFile> files;
  // One past the file that each kind of continuation adds to.
  size_t core_file = 0;
  size_t debug_file = 0;
  const auto begin = [&](size_t& current, std::string_view name, std::string_view text) {
    files.push_back({.name = std::string(name), .text = std::string(text)});
    current = files.size();
  };
  const auto resume = [&](size_t& current, std::string_view text) {
    if (current == 0) begin(current, "", "");
    files[current - 1].text += text;
  };
  for (const InstView& inst : view.instructions()) {
    switch (opcode_of(inst)) {
      case Op::Source:
        begin(core_file, string_at(view, inst, 3), inst.word_count() > 4 ? inst.string(4) : "");
        break;
      case Op::SourceContinued: resume(core_file, inst.string(1)); break;
      case Op::DebugSource:
        begin(debug_file, string_at(view, inst, kFirstArgument),
              string_at(view, inst, kFirstArgument + 1));
        break;
      case Op::DebugSourceContinued:
        resume(debug_file, string_at(view, inst, kFirstArgument));
        break;
      default: break;
    }
  }
  return files;
}

// Front ends name a file in several places, and give its text in one or more of them.
std::vector<SourceFile> without_repeats(const std::vector<SourceFile>& files) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const SourceFile& file : files) {
    if (!file.text.empty()) seen.emplace(file.name, "");
  }
  std::vector<SourceFile> kept;
  for (const SourceFile& file : files) {
    if (seen.emplace(file.name, file.text).second) kept.push_back(file);
  }
  return kept;
}

void assign_paths(std::vector<SourceFile>& files) {
  SafePaths paths;
  size_t unnamed = 0;
  for (SourceFile& file : files) {
    if (file.name.empty()) file.name = fmt::format("unnamed-{}.hlsl", unnamed++);
    file.path = paths.claim(file.name);
  }
}

std::vector<std::string> read_commands(const View& view) {
  std::vector<std::string> commands;
  const auto add = [&](std::string_view command) {
    if (!command.empty()) commands.emplace_back(command);
  };
  std::set<std::string_view> signatures;
  for (const InstView& inst : view.instructions()) {
    const Op op = opcode_of(inst);
    if (op == Op::ModuleProcessed) add(inst.string(1));
    for (uint32_t i = 2; op == Op::DebugEntryPoint && i <= 3; ++i) {
      const std::string_view text = string_at(view, inst, kFirstArgument + i);
      if (signatures.insert(text).second) add(text);
    }
    if (op != Op::Source || inst.word_count() <= 4) continue;
    // SPIR-V 1.0 has no such instruction, so glslang begins the source with comments.
    constexpr std::string_view kComment = "// OpModuleProcessed ";
    for (std::string_view rest = inst.string(4); rest.starts_with(kComment);) {
      const size_t end = std::min(rest.find('\n'), rest.size());
      add(rest.substr(kComment.size(), end - kComment.size()));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return commands;
}

}  // namespace
}  // namespace inspect

Result<std::vector<SourceFile>> embedded_sources(std::span<const uint32_t> module) {
  return catch_failures([&] {
    const binary::View view(module, {.allow_unknown = true});
    std::vector<SourceFile> files = inspect::without_repeats(inspect::read_files(view));
    inspect::assign_paths(files);
    return files;
  });
}

Result<std::vector<std::string>> compiler_commands(std::span<const uint32_t> module) {
  return catch_failures(
      [&] { return inspect::read_commands(binary::View(module, {.allow_unknown = true})); });
}

}  // namespace spur
