// Places in debug information: lines and columns must lie in the source text that the
// module embeds, and a definition in the function that it describes.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum ShaderDebugOp;

// The length of each line of each DebugSource. A string's lines are measured once, however many
// sources share it.
class SourceLines {
 public:
  explicit SourceLines(const Module& module) : ranges_(module.insts.size() + 1) {}

  void begin(const Inst& source) {
    const Inst& text = *source.operand(1);
    current_ = 0;
    if (!text.is(Op::String) || !claim(text)) return;
    current_ = source.index;
    ranges_[current_] = {lengths_.size(), lengths_.size() + 1};
    lengths_.push_back(0);
    append(text.string(2));
  }

  void extend(const Inst& text) {
    if (current_ == 0) return;
    if (text.is(Op::String) && claim(text)) return append(text.string(2));
    ranges_[std::exchange(current_, 0)] = {};
  }

  // Empty if the text is not known. Slang says that with an empty string.
  std::span<const uint32_t> of(const Inst& source) const {
    const auto [begin, end] = source.is(Op::String) ? Range() : ranges_[source.index];
    if (end == begin + 1 && lengths_[begin] == 0) return {};
    return {lengths_.data() + begin, end - begin};
  }

 private:
  bool claim(const Inst& text) { return std::exchange(ranges_[text.index].begin, 1) == 0; }

  void append(std::string_view text) {
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      lengths_.back() += end;
      lengths_.push_back(0);
      text.remove_prefix(end + 1);
    }
    lengths_.back() += text.size();
    ranges_[current_].end = lengths_.size();
  }

  Vec<Range, 0> ranges_;  // By instruction index.
  Vec<uint32_t, 0> lengths_;
  uint32_t current_ = 0;
};

// One set has constants where the other has literals.
uint32_t number_in(Operand operand) { return *operand ? operand->word(3) : operand.literal(); }

void check_place(std::span<const uint32_t> lengths, Operand line, Operand column) {
  const uint32_t number = number_in(line);
  if (lengths.empty() || number == 0) return;
  require(number <= lengths.size(), line, "is past the {} lines of the source", lengths.size());
  require(number_in(column) <= lengths[number - 1] + 1, column,
          "is past the end of line {}, which has {} characters", number, lengths[number - 1]);
}

void check_line(const SourceLines& sources, const Inst& inst) {
  const auto [source, first_line, last_line, first_column, last_column] = inst.operands<5>();
  require(number_in(first_line) != 0, first_line, "cannot be 0, as lines count from 1");
  require(number_in(first_line) <= number_in(last_line), last_line, "is before the first line");
  require(number_in(first_line) < number_in(last_line) ||
              number_in(first_column) <= number_in(last_column),
          last_column, "is before the first column");
  check_place(sources.of(*source), first_line, first_column);
  check_place(sources.of(*source), last_line, last_column);
}

void check_definition(const Module& module, const Inst& inst) {
  const Function& function = module.function_of(inst);
  require(*inst.operand(1) == *function.inst, inst.operand(1),
          "must be the function that this is in");
  require(inst.block == function.blocks.begin + 1, inst, "must be in the function's first block");
}

void visit(const Module& module, SourceLines& sources, const Inst& inst) {
  const auto check_from = [&](uint32_t source) {
    check_place(sources.of(*inst.operand(source)), inst.operand(source + 1),
                inst.operand(source + 2));
  };
  switch (static_cast<ShaderDebugOp>(inst.word(4))) {
    case DebugSource: return sources.begin(inst);
    case DebugSourceContinued: return sources.extend(*inst.operand(0));
    case DebugLine: return check_line(sources, inst);
    case DebugFunctionDefinition: return check_definition(module, inst);
    case DebugLexicalBlock: return check_from(0);
    case DebugTypeTemplateParameter: return check_from(3);
    case DebugTypedef:
    case DebugTypeEnum:
    case DebugTypeComposite:
    case DebugTypeMember:
    case DebugGlobalVariable:
    case DebugLocalVariable:
    case DebugFunction:
    case DebugFunctionDeclaration: return check_from(2);
    default: return;
  }
}

}  // namespace

void check_debug_lines(Module& module) {
  if (!module.has_debug_info) return;
  SourceLines sources(module);
  for (const Inst& inst : module.insts) {
    if (one_of(inst.ext_set, ExtSet::ShaderDebug, ExtSet::OpenClDebug) &&
        !inst.is(Op::ExtInstImport))
      module.attempt([&] { visit(module, sources, inst); });
  }
}

}  // namespace spur::val
