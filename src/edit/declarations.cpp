#include "edit/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/debug_info.hpp"

namespace spur::ir {

std::optional<uint32_t> decoration_value(Inst target, Decoration kind) {
  const Annotation decoration = target.decoration(kind);
  if (!decoration.is(Op::Decorate) || !decoration.has_argument()) return std::nullopt;
  return decoration.value();
}

void set_decoration_value(Inst target, Decoration kind, uint32_t value) {
  if (const Annotation decoration = target.decoration(kind)) {
    decoration.set_value(value);
  } else {
    target.module().decorate(target, kind, {literal(value)});
  }
}

ExtSet extended_set_of(Inst inst) {
  if (const auto extended = inst.as<ExtInst>()) return extended.set();
  if (inst.has(Trait::DebugInfo)) inst = inst.at(inst.record().extra);
  return inst.is(Op::ExtInstImport) ? static_cast<ExtSet>(inst.record().extra) : ExtSet::Unknown;
}

std::string name_of(Inst target) {
  for (const Annotation annotation : target.annotations()) {
    if (annotation.is(Op::Name)) return annotation.text();
  }
  return {};
}

std::string describe(Inst target) {
  const std::string name = name_of(target);
  return name.empty() ? "id " + std::to_string(target.id()) : '\'' + name + '\'';
}

std::string describe_place(Inst inst) {
  const Block block = inst.block();
  SourceLine source = source_line_of(inst);
  // Each of a long block's instructions may be asked about.
  constexpr uint32_t kReach = 64;
  Inst other = block.last();
  for (uint32_t step = 0; step < kReach && other && source.line == 0; ++step) {
    source = source_line_of(other);
    other = other.previous();
  }
  const std::string function = "in function " + describe(block.function());
  return source.line == 0 ? function
                          : fmt::format("{} at {}:{}", function, source.file, source.line);
}

Vec<Variable> global_variables(Module& module) {
  Vec<Variable> variables;
  for (const auto variable : module.section<Variable>(Section::Globals)) {
    if (variable.value_type()) variables.push_back(variable);
  }
  return variables;
}

Variable add_global_variable(Module& module, StorageClass storage, Type value_type) {
  const Type pointer = module.pointer_type(storage, value_type);
  return Variable(module.add(Section::Globals, Op::Variable, pointer, {literal(storage)}));
}

void retype_variable(Variable variable, Type value_type) {
  Module& module = variable.module();
  variable.set_type(module.pointer_type(variable.storage(), value_type));
  // The globals that name it must stay behind it, in their order.
  InstSet is_moving(module);
  Vec<Inst> moving = {variable};
  const auto follow = [&](Uses uses) {
    for (const Use use : uses) {
      const Inst user = use.user();
      if (user.record().parent == handle_of(Section::Globals) && !user.has(Trait::Untracked) &&
          is_moving.insert(user))
        moving.push_back(user);
    }
  };
  for (uint32_t done = 0; done < moving.size(); ++done) {
    follow(moving[done].uses());
    follow(moving[done].debug_uses());
  }
  std::ranges::sort(std::span(moving).subspan(1), {}, &Inst::handle);
  for (const Inst global : moving) {
    module.remove_from_parent(global.handle());
    module.insert(global.handle(), handle_of(Section::Globals), 0);
  }
}

bool is_listed_in_interfaces(const Module& module, StorageClass storage) {
  return module.features.is_at_least(4) ||
         one_of(storage, StorageClass::Input, StorageClass::Output);
}

void VariableReplacements::add(Inst original, Inst part) {
  links_.push_back({part, latest_[original]});
  latest_.set(original, links_.size());
}

bool VariableReplacements::commit() {
  if (retired_.empty()) return false;
  InstSet is_retired(module_);
  for (const Inst original : retired_) is_retired.insert(original);
  for (const auto entry_point : module_.section<EntryPoint>(Section::EntryPoints)) {
    const uint32_t first = entry_point.first_interface();
    OperandList operands = entry_point.raw_operands();
    operands.resize(first);
    Vec<Inst> pending;
    for (uint32_t i = entry_point.operand_count(); i > first; --i)
      pending.push_back(entry_point.operand(i - 1));
    while (!pending.empty()) {
      const Inst listed = pending.pop();
      if (!is_retired.contains(listed)) operands.push_back(listed);
      for (uint32_t link = latest_[listed]; link != 0; link = links_[link - 1].previous)
        pending.push_back(links_[link - 1].part);
    }
    entry_point.set_operands(operands);
  }
  for (const Inst original : retired_) {
    for (const Use use : original.uses()) {
      if (use.user().is(Op::DecorateId)) use.user().erase();
    }
    original.erase();
  }
  return true;
}

}  // namespace spur::ir
