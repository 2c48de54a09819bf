// What modules declare about themselves: some of it must agree, and the rest is united.
#include <unordered_set>

#include "link/signatures.hpp"
#include "link/steps.hpp"
#include "support/failure.hpp"

namespace spur::linking {

uint32_t common_version(const Program& program, bool use_highest) {
  const Unit& first = program.units[0];
  uint32_t highest = 0;
  for (const Unit& unit : program.units) {
    highest = std::max(highest, unit.version);
    if (use_highest || unit.version == first.version) continue;
    fail(ErrorKind::InvalidModule,
         "the SPIR-V versions differ: {} is {}.{} and {} is {}.{}; --use-highest-version allows "
         "that",
         first.name, first.version >> 16, first.version >> 8 & 0xFF, unit.name, unit.version >> 16,
         unit.version >> 8 & 0xFF);
  }
  return highest;
}

// For a section of one instruction, which must be the same in every module that has it.
static void merge_declarations(Program& program, Section section) {
  for (const Id inst : program.section(section)) {
    const Id first = program.section(section).front();
    if (first == inst) continue;
    for (uint32_t at = 1; at < program.words(inst).size(); ++at) {
      const auto describe = [&](Id declaration) {
        const uint32_t value = program.words(declaration)[at];
        const std::string_view name = grammar::name(program.kinds(inst)[at], value);
        return fmt::format("{} has {}", program.unit_name(declaration),
                           name.empty() ? std::to_string(value) : std::string(name));
      };
      if (program.words(inst)[at] == program.words(first)[at]) continue;
      fail(ErrorKind::InvalidModule, "the modules differ in {}: {} and {}",
           grammar::name(program.op(inst)), describe(first), describe(inst));
    }
    program.remove(inst);
  }
}

void merge_memory_models(Program& program) {
  for (const Unit& unit : program.units) {
    if (unit.memory_model == 0)
      fail(ErrorKind::InvalidModule, "{} has no OpMemoryModel", unit.name);
  }
  merge_declarations(program, Section::MemoryModel);
  merge_declarations(program, Section::SamplerAddressing);
}

void remove_repetitions(Program& program) {
  using enum Section;
  for (const Section section : {Capabilities, Extensions, ExecutionModes, Sources, Processes}) {
    std::unordered_set<Signature> seen;
    for (const Id inst : program.section(section)) {
      // Strings have uses, and source text is continued by what follows it.
      const Op op = program.op(inst);
      const bool has_text = op == Op::Source && program.words(inst).size() > 3;
      if (has_text || one_of(op, Op::String, Op::SourceContinued) || !program.is_live(inst))
        continue;
      if (!seen.insert(signature_of(program, inst)).second) program.remove(inst);
    }
  }
}

}  // namespace spur::linking
