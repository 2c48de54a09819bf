// Reads the inputs into one pool, and sorts their instructions into sections.
#include <unordered_map>

#include "binary/view.hpp"
#include "link/steps.hpp"
#include "support/failure.hpp"

namespace spur::linking {
namespace {

using binary::InstView;

// For an instruction outside functions. `fallback` is for those that may stand in several places.
Section section_for(Op op, Section fallback) {
  return is_before_globals(section_of(op)) ? section_of(op) : fallback;
}

class UnitLoader {
 public:
  UnitLoader(Program& program, std::span<const uint32_t> module)
      : program_(program),
        view_(module),
        base_(program.size() - 1),
        unit_(static_cast<uint32_t>(program.units.size() - 1)) {}

  void run() {
    program_.units.back().version = view_.header().version;
    Section fallback = Section::Globals;
    bool has_global_line = false;
    for (std::span<const InstView> rest = view_.instructions(); !rest.empty();) {
      const InstView& inst = rest.front();
      const bool is_line_of_function =
          inst.op() == Op::Line && rest.size() > 1 && rest[1].op() == Op::Function;
      if (inst.op() == Op::Function || is_line_of_function) {
        rest = rest.subspan(add_function(rest));
        fallback = Section::Functions;
        continue;
      }
      if (one_of(inst.op(), Op::GraphEntryPointARM, Op::GraphARM)) fallback = Section::Graphs;
      const Id id = add(inst, section_for(inst.op(), fallback));
      if (inst.op() == Op::MemoryModel) program_.units.back().memory_model = id;
      if (fallback == Section::Globals && one_of(inst.op(), Op::Line, Op::NoLine))
        has_global_line = inst.op() == Op::Line;
      rest = rest.subspan(1);
    }
    // It would otherwise cover the next module's globals.
    if (has_global_line) program_.add(Section::Globals, unit_, Draft(Op::NoLine));
  }

 private:
  // Returns how many instructions it has.
  size_t add_function(std::span<const InstView> rest) {
    const size_t head = rest[0].op() == Op::Function ? 0 : 1;
    Section section = Section::FunctionDeclarations;
    size_t end = head + 1;
    for (; end < rest.size() && !one_of(rest[end].op(), Op::Function, Op::FunctionEnd); ++end) {
      if (rest[end].op() == Op::Label) section = Section::Functions;
    }
    if (end == rest.size() || rest[end].op() != Op::FunctionEnd)
      fail(ErrorKind::InvalidModule, "function %{} has no OpFunctionEnd", rest[head].result_id());
    for (const InstView& inst : rest.first(end + 1)) add(inst, section);
    return end + 1;
  }

  Id add(const InstView& inst, Section section) {
    const std::span<const OperandKind> kinds(view_.kinds(inst), inst.word_count());
    words_.clear();
    words_.append(inst.words());
    words_[0] = raw(inst.op());
    for (uint32_t at = 1; at < kinds.size(); ++at) {
      if (!is_id(kinds[at])) continue;
      const uint32_t ordinal = view_.ordinal_of(words_[at]);
      if (ordinal == 0) {
        fail(ErrorKind::InvalidModule, "{} uses %{}, which is not defined",
             grammar::name(inst.op()), words_[at]);
      }
      words_[at] = base_ + ordinal;
    }
    return program_.add(section, unit_, words_, kinds);
  }

  Program& program_;
  const binary::View view_;
  const Id base_;
  const uint32_t unit_;
  Vec<uint32_t> words_;
};

Op for_members(Op decorate) {
  if (decorate == Op::DecorateString) return Op::MemberDecorateString;
  return decorate == Op::DecorateId ? Op::MemberDecorateIdEXT : Op::MemberDecorate;
}

void apply_group(Program& program, Id application, std::span<const Id> decorations) {
  const bool has_members = program.op(application) == Op::GroupMemberDecorate;
  for (uint32_t at = 2; at < program.words(application).size(); at += has_members ? 2 : 1) {
    for (const Id decoration : decorations) {
      Draft copy(has_members ? for_members(program.op(decoration)) : program.op(decoration));
      copy.id(program.words(application)[at]);
      if (has_members) copy.literal(program.words(application)[at + 1]);
      program.add(Section::Decorations, program.unit_of(application),
                  program.copy_operands(decoration, 2, copy));
    }
  }
}

void flatten_decoration_groups(Program& program) {
  std::unordered_map<Id, std::vector<Id>> decorations_of_group;
  std::vector<Id> applications;
  for (const Id inst : program.section(Section::Decorations)) {
    if (program.op(inst) == Op::DecorationGroup) {
      program.remove(inst);
    } else if (one_of(program.op(inst), Op::GroupDecorate, Op::GroupMemberDecorate)) {
      applications.push_back(inst);
      program.remove(inst);
    } else if (program.op(program.operand(inst, 1)) == Op::DecorationGroup) {
      decorations_of_group[program.operand(inst, 1)].push_back(inst);
    }
  }
  for (const Id application : applications)
    apply_group(program, application, decorations_of_group[program.operand(application, 1)]);
}

}  // namespace

Program load(std::span<const LinkInput> inputs) {
  if (inputs.empty()) fail(ErrorKind::InvalidModule, "there is no module to link");
  Program program;
  for (const LinkInput& input : inputs) {
    const size_t number = program.units.size() + 1;
    program.units.push_back({input.name.empty() ? fmt::format("module {}", number) : input.name});
    try {
      UnitLoader(program, input.module).run();
    } catch (Failure& failure) {
      failure.diagnostic.message.insert(0, program.units.back().name + ": ");
      throw;
    }
  }
  flatten_decoration_groups(program);
  return program;
}

}  // namespace spur::linking
