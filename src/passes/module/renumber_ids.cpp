#include "passes/module/renumber_ids.hpp"

#include <algorithm>
#include <bit>

#include "edit/declarations.hpp"
#include "ir/writer.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class IdChooser {
 public:
  explicit IdChooser(Module& module) : module_(module), hashes_(module) {
    uint32_t count = 0;
    for_each_record(module, [&](Inst inst) { count += inst.has(Trait::HasResult) ? 1 : 0; });
    // Most modules share the smallest range, and so their ids.
    claims_.resize(std::bit_ceil(std::max(count * 2, kSmallestRange)));
  }

  void run() {
    forget_ids(module_);
    for (const Section section : {Section::Imports, Section::Sources, Section::Globals}) {
      for (const Inst inst : module_.section(section)) choose(inst, content_hash(inst));
    }
    for (const Function function : module_.functions()) choose_in(function);
    module_.next_id = claims_.size() + 1;
  }

 private:
  static constexpr uint32_t kSmallestRange = 8192;

  uint32_t content_hash(Inst inst) const {
    uint32_t hash = hash_combine(raw(inst.op()), hashes_[inst.type()]);
    for (uint32_t i = 0; i < inst.operand_count(); ++i)
      hash = hash_combine(hash, inst.is_id(i) ? hashes_[inst.operand(i)] : inst.word(i));
    for (const char letter : name_of(inst)) hash = hash_combine(hash, static_cast<uint8_t>(letter));
    return hash;
  }

  // A local id depends only on its neighbours' opcodes, so that an edit changes few others.
  void choose_in(Function function) {
    choose(function, content_hash(function));
    const auto choose_local = [&](Inst inst) {
      uint32_t hash = hash_combine(hashes_[function], hashes_[inst.type()]);
      for (const Inst near : {inst.previous(), inst, inst.next()})
        hash = hash_combine(hash, raw(near.op()));
      choose(inst,
             inst.is(Op::Variable) ? hash_combine(hashes_[function], content_hash(inst)) : hash);
    };
    for (const Inst parameter : function.parameters()) choose_local(parameter);
    for (const Block block : function.blocks()) {
      choose_local(block);
      for (const Inst inst : block.insts()) choose_local(inst);
    }
  }

  // Each claim of a taken id leads somewhere new, so equal hashes do not form long chains.
  void choose(Inst inst, uint32_t hash) {
    if (!inst.has(Trait::HasResult)) return;
    hashes_.set(inst, hash);
    while (const uint32_t earlier = claims_[hash % claims_.size()]++)
      hash = hash_combine(hash, earlier);
    inst.edit().id = hash % claims_.size() + 1;
  }

  Module& module_;
  SideTable<uint32_t> hashes_;
  Vec<uint32_t, 0> claims_;
};

}  // namespace

bool compact_ids(Module& module) {
  forget_ids(module);
  return true;
}

bool canonicalize_ids(Module& module) {
  IdChooser(module).run();
  return true;
}

}  // namespace spur::passes
