#include "edit/globals.hpp"

#include "edit/declarations.hpp"

namespace spur::ir {

void replace_globals(Module& module, const SideTable<Inst>& replacements) {
  for_each_record(module, [&](Inst inst) {
    if (const Inst type = replacements[inst.type()]) inst.set_type(Type(type));
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      if (inst.is_id(i) && replacements[inst.operand(i)])
        inst.set_operand(i, replacements[inst.operand(i)]);
    }
    // An extended instruction names its set outside its operands.
    if (raw(inst.op()) >= kFirstGlslOp) {
      if (const Inst import = replacements[module.at(inst.record().extra)])
        inst.edit().extra = import.handle();
    }
  });
}

}  // namespace spur::ir
