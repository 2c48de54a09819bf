#include "passes/module/duplicates.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "edit/globals.hpp"
#include "ir/ops.hpp"
#include "ir/preamble.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class Unifier {
 public:
  explicit Unifier(Module& module, StructNames names = StructNames::Ignored)
      : module_(module), names_(names), replacement_(module), defined_(module), pinned_(module) {}

  // Later instructions are compared as if earlier duplicates were gone already.
  void visit(Inst inst) {
    const Key key = key_of(inst);
    uint32_t hash = 0;
    for (const uint32_t word : key) hash = hash_combine(hash, word);
    uint32_t& first = index_.find_or_add(
        hash, [&](Handle known) { return std::ranges::equal(key, key_of(module_.at(known))); });
    if (first == 0) {
      first = inst.handle();
      return;
    }
    if (pinned_.contains(inst)) return;
    replacement_.set(inst, module_.at(first));
    duplicates_.push_back(inst);
  }

  // A pointer type that is used before its definition keeps its identity.
  void pin_undefined_parts(Inst type) {
    defined_.insert(type);
    type.for_each_id([&](Inst part) {
      if (is_type(part.op()) && !defined_.contains(part)) pinned_.insert(part);
    });
  }
  void pin(Inst inst) { pinned_.insert(inst); }
  bool is_duplicate(Inst inst) const { return static_cast<bool>(replacement_[inst]); }

  bool commit() {
    if (duplicates_.empty()) return false;
    replace_globals(module_, replacement_);
    for (const Inst duplicate : duplicates_) duplicate.erase();
    return true;
  }

 private:
  using Key = Vec<uint32_t, 32>;

  uint32_t representative(Inst inst) const {
    return (replacement_[inst] ? replacement_[inst] : inst).handle();
  }

  void append_words(Inst inst, Key& key) const {
    key.push_back(raw(inst.op()) << 16 | inst.operand_count());
    for (uint32_t i = 0; i < inst.operand_count(); ++i)
      key.push_back(inst.is_id(i) ? representative(inst.operand(i)) : inst.word(i));
  }

  Key key_of(Inst inst) const {
    Key key = {representative(inst.type())};
    append_words(inst, key);
    if (effects(inst.op()).has(Effect::IsAnnotation)) {
      key.push_back(module_.target_of(inst).handle());
      return key;
    }
    for (const Inst annotation : inst.annotations()) {
      const bool is_name = annotation.is(Op::Name, Op::MemberName);
      if (!is_name || (inst.is(Op::TypeStruct) && names_ == StructNames::Respected))
        append_words(annotation, key);
    }
    return key;
  }

  Module& module_;
  StructNames names_;
  SideTable<Inst> replacement_;
  InstSet defined_;
  InstSet pinned_;
  HashIndex index_;
  Vec<Inst> duplicates_;
};

bool is_plain_value(Inst global) {
  const bool is_derived = global.is(Op::SpecConstantOp, Op::SpecConstantComposite);
  return (global.is_constant() || global.is_undef() || is_derived) && !global.is_decorated();
}

// OpCopyLogical needs two different types.
void relax_logical_copies(Module& module) {
  for (const Function function : module.functions()) {
    for_each_inst(function, [](Inst inst) {
      if (inst.is(Op::CopyLogical) && inst.type() == Copy(inst).source().type())
        inst.rewrite(Op::CopyObject, {Copy(inst).source()});
    });
  }
}

// A declaration that goes on in further instructions cannot be compared alone.
bool has_continued_declarations(Module& module) {
  return module.may_contain(Op::TypeStructContinuedINTEL, Op::ConstantCompositeContinuedINTEL);
}

}  // namespace

bool unify_constants(Module& module) {
  if (has_continued_declarations(module)) return false;
  Unifier unifier(module);
  // Two types that differ only in these would become equal, which only aggregates may be.
  for (const Type type : module.section<Type>(Section::Globals)) {
    if (!type.is_array()) type.for_each_id([&](Inst part) { unifier.pin(part); });
  }
  for (const Inst global : module.globals()) {
    if (is_plain_value(global)) unifier.visit(global);
  }
  return unifier.commit();
}

bool remove_duplicates(Module& module, StructNames names) {
  Unifier preamble(module);
  for (const Section section :
       {Section::Capabilities, Section::Extensions, Section::Imports, Section::Decorations}) {
    for (const Inst inst : module.section(section)) {
      // Each declares a new one, whatever its words are.
      if (!inst.is(Op::AliasDomainDeclINTEL, Op::AliasScopeDeclINTEL)) preamble.visit(inst);
    }
  }
  const bool changed = preamble.commit();
  if (has_continued_declarations(module)) return changed;

  Unifier globals(module, names);
  Vec<Inst> announcements;
  for (const Inst global : module.globals()) {
    if (global.is(Op::TypeForwardPointer)) {
      announcements.push_back(global);
    } else if (is_type(global.op())) {
      globals.pin_undefined_parts(global);
    }
    if (is_type(global.op()) || is_plain_value(global)) globals.visit(global);
  }
  for (const Inst announcement : announcements) {
    if (globals.is_duplicate(ForwardPointer(announcement).pointer_type())) announcement.erase();
  }
  if (!globals.commit()) return changed;
  if (module.may_contain(Op::CopyLogical)) relax_logical_copies(module);
  return true;
}

}  // namespace spur::passes
