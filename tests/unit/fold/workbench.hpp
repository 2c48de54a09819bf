// One block of a shader, for tests that generate their instructions.
#pragma once

#include "ir/builder.hpp"

namespace spur::fold {

struct Workbench {
  Workbench() {
    module.features.version = 0x10500;
    for (const Capability capability :
         {Capability::Shader, Capability::Int8, Capability::Int16, Capability::Float16})
      module.features.capabilities.insert(capability);
    const ir::Type signature(module.intern(Op::TypeFunction, {}, {module.void_type()}));
    block = module.add_function(signature).add_block_after({});
  }

  ir::Inst make(Op op, ir::Type type, ir::Operands operands) const {
    return ir::Builder::at_end(block).make(op, type, operands);
  }
  // A value that no rule can see into.
  ir::Inst unknown(ir::Type type) const { return make(Op::FunctionParameter, type, {}); }

  ir::Module module;
  ir::Block block;
};

}  // namespace spur::fold
