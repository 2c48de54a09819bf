#include "passes/module/strip.hpp"

#include "edit/declarations.hpp"
#include "edit/features.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Also erases the extended instructions that use them, which can only be non-semantic.
template <typename Predicate>
bool erase_where(Module& module, Predicate&& is_doomed) {
  Vec<Inst> doomed;
  for_each_record(module, [&](Inst inst) {
    if (is_doomed(inst)) doomed.push_back(inst);
  });
  if (doomed.empty()) return false;
  for (const Inst inst : doomed) inst.set_operands({});
  while (!doomed.empty()) {
    const Inst inst = doomed.pop();
    for (const Use use : inst.uses()) {
      if (use.user().as<ExtInst>()) doomed.push_back(use.user());
    }
    inst.erase();
  }
  for (Location& location : module.locations) {
    if (module.has(location.line, Trait::Erased)) location.line = 0;
    if (module.has(location.scope, Trait::Erased)) location.scope = 0;
  }
  module.features.has_debug_info = false;
  for (const Inst import : module.section(Section::Imports))
    module.features.has_debug_info |= is_debug_info(extended_set_of(import));
  return true;
}

bool is_reflection(Inst annotation) {
  return one_of(Annotation(annotation).kind(), Decoration::UserSemantic, Decoration::UserTypeGOOGLE,
                Decoration::CounterBuffer);
}

}  // namespace

bool strip_debug(Module& module) {
  bool changed = remove_annotations(module, [](Inst it) { return !Annotation(it).kind(); });
  changed |= erase_where(module, [](Inst inst) {
    return inst.is(Op::Source, Op::SourceContinued, Op::SourceExtension, Op::ModuleProcessed,
                   Op::Line, Op::NoLine) ||
           is_debug_info(extended_set_of(inst));
  });
  for (const Inst text : module.section(Section::Sources)) {
    if (text.is_used()) continue;
    text.erase();
    changed = true;
  }
  return changed;
}

bool strip_non_semantic(Module& module) {
  bool changed = remove_annotations(module, is_reflection);
  for (const Inst source : module.section(Section::Sources)) {
    // No validator demands that the file is a string, so it may be an import that is about to go.
    if (source.is(Op::Source) && source.operand_count() > 2 &&
        is_non_semantic(extended_set_of(source.operand(2))))
      module.truncate_operands(source.handle(), 2);
  }
  changed |= erase_where(module, [](Inst inst) { return is_non_semantic(extended_set_of(inst)); });
  for (const Extension extension :
       {Extension::SPV_GOOGLE_user_type, Extension::SPV_KHR_non_semantic_info,
        Extension::SPV_KHR_relaxed_extended_instruction})
    changed |= remove_extension(module, extension);
  for (const Inst decoration : module.section(Section::Decorations)) {
    if (decoration.is(Op::DecorateString, Op::MemberDecorateString)) return changed;
  }
  // Either allows those instructions.
  changed |= remove_extension(module, Extension::SPV_GOOGLE_hlsl_functionality1);
  return remove_extension(module, Extension::SPV_GOOGLE_decorate_string) || changed;
}

}  // namespace spur::passes
