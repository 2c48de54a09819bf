// A constant with the built-in WorkgroupSize sets the size of every entry point in its module.
#include <unordered_set>

#include "link/entry_points.hpp"
#include "link/signatures.hpp"
#include "support/failure.hpp"

namespace spur::linking {
namespace {

bool has_workgroups(const Program& program, Id entry_point) {
  using enum ExecutionModel;
  const uint32_t model = program.words(entry_point)[function_word(program, entry_point) - 1];
  return one_of(static_cast<ExecutionModel>(model), GLCompute, Kernel, TaskNV, MeshNV, TaskEXT,
                MeshEXT);
}

bool declares_size(const Program& program, Id decoration) {
  return decorates_with(program, decoration, Decoration::BuiltIn) &&
         program.words(decoration)[3] == raw(BuiltIn::WorkgroupSize) &&
         !is_variable(program.op(program.operand(decoration, 1)));
}

void add_local_size(Program& program, Id entry_point, Id size) {
  Draft mode(Op::ExecutionMode);
  mode.id(function_of(program, entry_point)).literal(raw(ExecutionMode::LocalSize));
  for (uint32_t at = 3; at < 6; ++at) {
    if (program.op(size) != Op::ConstantComposite || program.words(size).size() != 6 ||
        program.op(program.operand(size, at)) != Op::Constant) {
      fail(ErrorKind::InvalidModule,
           "{} has a WorkgroupSize that can be specialized, and it would override the size of "
           "another module's entry point; LocalSizeId would not",
           program.unit_name(entry_point));
    }
    mode.literal(program.words(program.operand(size, at))[3]);
  }
  program.add(Section::ExecutionModes, program.unit_of(entry_point), mode);
}

}  // namespace

void separate_workgroup_sizes(Program& program) {
  std::vector<Id> size_of_unit(program.units.size(), 0);
  std::vector<Id> declarations;
  for (const Id inst : program.section(Section::Decorations)) {
    if (!declares_size(program, inst)) continue;
    size_of_unit[program.unit_of(inst)] = program.operand(inst, 1);
    declarations.push_back(inst);
  }
  std::vector<Id> entry_points;
  std::unordered_set<Id> sizes_in_use;
  for (const Id inst : program.section(Section::EntryPoints)) {
    if (!has_workgroups(program, inst)) continue;
    entry_points.push_back(inst);
    sizes_in_use.insert(size_of_unit[program.unit_of(inst)]);
  }

  // Only a constant that all entry points share may stay.
  for (const Id inst : declarations) {
    if (sizes_in_use.size() != 1 || !sizes_in_use.contains(program.operand(inst, 1)))
      program.remove(inst);
  }
  if (sizes_in_use.size() <= 1) return;
  for (const Id mode : program.section(Section::ExecutionModes)) {
    const auto which = static_cast<ExecutionMode>(program.words(mode)[2]);
    if (size_of_unit[program.unit_of(mode)] != 0 &&
        one_of(which, ExecutionMode::LocalSize, ExecutionMode::LocalSizeId))
      program.remove(mode);
  }
  for (const Id entry_point : entry_points) {
    if (const Id size = size_of_unit[program.unit_of(entry_point)])
      add_local_size(program, entry_point, size);
  }
}

}  // namespace spur::linking
