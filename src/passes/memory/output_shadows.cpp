#include "passes/memory/output_shadows.hpp"

#include <algorithm>
#include <vector>

#include "analysis/cfg.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Each output has four bits of a mask, one for each lane.
using Lanes = uint64_t;
constexpr uint32_t kMaxOutputs = 16;
constexpr uint32_t kMaxLanes = 4;
constexpr uint32_t kMaxMembers = 16;
constexpr uint32_t kMaxReturns = 4;

struct Access {
  Inst inst;
  Inst member;  // The index into a block, or null.
  Inst lane;    // The index into the vector, or null.
};

// A variable, or one member of a block.
struct Output {
  Variable variable;
  Inst member;
  Type type;
  Vec<Access, 4> accesses;
};

// Nothing unless it is a plain load or store, whose indexes are constants.
std::optional<Access> access_of(Use use, Variable variable) {
  const Inst inst = use.user();
  if (!(inst.is(Op::Load) || is_store_target(use)) || !is_plain_access(inst)) return std::nullopt;
  Vec<Inst, 4> indexes;
  for (Inst pointer = LoadOrStore(inst).pointer(); pointer != variable;) {
    const AccessChain chain(pointer);
    if (indexes.size() + chain.index_count() > 2 || chain.index_count() == 0) return std::nullopt;
    for (uint32_t level = chain.index_count(); level-- > 0;) {
      if (!index_value(chain.index(level))) return std::nullopt;
      indexes.push_back(chain.index(level));
    }
    pointer = chain.base();
  }
  Access access{inst};
  if (variable.value_type().is_struct()) {
    if (indexes.empty()) return std::nullopt;
    access.member = indexes.pop();
  }
  if (!indexes.empty()) access.lane = indexes.pop();
  return access;
}

bool is_worth_shadowing(const Output& output) {
  const Type type = output.type;
  const auto is_in_range = [&](const Access& access) {
    return !access.lane || index_value(access.lane) < type.element_count();
  };
  return output.accesses.size() > 1 && type.lane_type().is_scalar() && type.lanes() <= kMaxLanes &&
         !type.has(Trait::StorageOnly) && std::ranges::all_of(output.accesses, is_in_range);
}

class OutputShadower {
 public:
  explicit OutputShadower(Function function) : function_(function), module_(function.module()) {}

  bool run(EntryPoint entry_point) {
    for (uint32_t i = entry_point.first_interface(); i < entry_point.operand_count(); ++i) {
      const auto variable = entry_point.operand(i).as<Variable>();
      if (variable && variable.storage() == StorageClass::Output) collect(variable);
    }
    if (outputs_.empty()) return false;
    const Lanes unsuited = find_unsuited_lanes();
    bool changed = false;
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
      if ((unsuited & lanes_of(i)) != 0 || outputs_[i].accesses.size() <= returns_.size()) continue;
      shadow(outputs_[i]);
      changed = true;
    }
    return changed;
  }

 private:
  void collect(Variable variable) {
    const Type type = variable.value_type();
    Vec<Access> accesses;
    const bool is_simple = all_accesses(variable, [&](Use use) {
      if (use.user().is(Op::EntryPoint)) return EntryPoint(use.user()).function() == function_;
      if (use.user().is_global() || use.user().block().function() != function_) return false;
      const std::optional<Access> access = access_of(use, variable);
      if (access) accesses.push_back(*access);
      return access.has_value();
    });
    const auto is_listed_twice = [&](const Output& known) { return known.variable == variable; };
    if (!is_simple || accesses.size() < 2 || variable.has(Trait::Aliased) ||
        sharing_of(variable) != Sharing::Private || std::ranges::any_of(outputs_, is_listed_twice))
      return;
    const uint32_t count = type.is_struct() ? std::min(type.element_count(), kMaxMembers) : 1;
    for (uint32_t member = 0; member < count && outputs_.size() < kMaxOutputs; ++member) {
      Output output{variable, {}, type.is_struct() ? type.element(member) : type};
      for (const Access& access : accesses) {
        if (access.member && index_value(access.member) != member) continue;
        output.member = access.member;
        output.accesses.push_back(access);
      }
      if (is_worth_shadowing(output)) outputs_.push_back(std::move(output));
    }
  }

  Lanes lanes_of(uint32_t output) const {
    return low_bits(outputs_[output].type.lanes()) << (kMaxLanes * output);
  }

  // Those that may be unwritten where they are read, or at a return.
  Lanes find_unsuited_lanes() {
    SideTable<uint32_t> accessed(module_);
    for (uint32_t i = 0; i < outputs_.size(); ++i) {
      for (const Access& access : outputs_[i].accesses) {
        const uint32_t lanes = access.lane ? 1 << index_value(access.lane).value_or(0)
                                           : low_bits(outputs_[i].type.lanes());
        accessed.set(access.inst, i << kMaxLanes | lanes);
      }
    }
    const Cfg& cfg = Cfg::of(function_);
    // A way round a loop only adds to what is written, so one walk does.
    Vec<Lanes, 32> written_by_end(cfg.size(), UINT64_MAX);
    Lanes unsuited = 0;
    for (const Block block : cfg.dominator_order()) {
      Lanes written = block == function_.entry() ? 0 : UINT64_MAX;
      for (const Block source : cfg.predecessors(block))
        written &= written_by_end[Cfg::index(source)];
      for (const Inst inst : block.insts()) {
        const uint32_t code = accessed[inst];
        const Lanes lanes = (code & low_bits(kMaxLanes)) << (kMaxLanes * (code >> kMaxLanes));
        if (inst.is(Op::Store)) written |= lanes;
        unsuited |= lanes & ~written;
      }
      written_by_end[Cfg::index(block)] = written;
      if (!block.terminator().is_return()) continue;
      unsuited |= ~written;
      returns_.push_back(block.terminator());
    }
    return returns_.empty() || returns_.size() > kMaxReturns ? UINT64_MAX : unsuited;
  }

  void shadow(const Output& output) {
    const Inst local = add_variable(function_, output.type);
    copy_value_decorations(output.variable, local);
    for (const Access& access : output.accesses) {
      const Inst pointer = LoadOrStore(access.inst).pointer();
      const Builder builder = Builder::before(access.inst);
      access.inst.set_operand(
          Store::kPointer, access.lane
                               ? builder.access_chain(output.type.lane_type(), local, {access.lane})
                               : local);
      erase_if_unused(pointer);
    }
    for (const Inst end : returns_) {
      const Builder builder = Builder::before(end);
      const Inst target = output.member
                              ? builder.access_chain(output.type, output.variable, {output.member})
                              : Inst(output.variable);
      builder.store(target, builder.load(local));
    }
  }

  Function function_;
  Module& module_;
  std::vector<Output> outputs_;
  Vec<Inst> returns_;
};

}  // namespace

bool shadow_outputs(Function function) {
  // A function that is called, or that serves several entry points, may return and go on.
  EntryPoint entry_point;
  for (const Use use : function.uses()) {
    if (use.user().as<ModeDeclaration>()) continue;
    if (entry_point || !use.user().is(Op::EntryPoint)) return false;
    entry_point = EntryPoint(use.user());
  }
  using enum ExecutionModel;
  return entry_point && !function.has(Trait::Linkage) &&
         one_of(entry_point.model(), Vertex, Fragment) && OutputShadower(function).run(entry_point);
}

}  // namespace spur::passes
