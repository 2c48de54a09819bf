// What a variable pointer may point to. Where pointers come from is spread along the instructions
// that pass them on, as a few bits for each.
#include <algorithm>

#include "validate/opcodes.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

constexpr uint32_t kManyRoots = UINT32_MAX;

struct Origin {
  uint32_t root = 0;  // The index of the one variable that it points into, if there is one.
  bool is_variable = false;
  bool is_inside_matrix = false;

  bool operator==(const Origin&) const = default;
};

bool is_logical_pointer(const Inst& inst) {
  return inst.type().is(kPointer) && inst.type().holds(Content::LogicalPointer);
}

bool enters_matrix(const Inst& chain) {
  if (chain.is(Op::CopyObject)) return false;
  const bool is_untyped = chain.link(3).is(Role::TypeName);
  const bool has_element = chain.is(Op::PtrAccessChain, Op::UntypedPtrAccessChainKHR);
  const Type* type = is_untyped ? &chain.link(3) : &chain.link(3).type().pointee();
  for (const Inst* index : chain.links_from(4 + is_untyped + has_element)) {
    if (type->is(kMatrix)) return true;
    type = type->is(Op::TypeStruct) ? &type->member(index->word(3)) : &type->element();
  }
  return false;
}

class PointerFlow {
 public:
  explicit PointerFlow(Module& module) : module_(module), origins_(module.insts.size() + 1) {}

  void run() {
    for (const Inst& inst : module_.insts) connect(inst);
    spread();
    for (const Inst& inst : module_.insts) module_.attempt([&] { check(inst); });
  }

 private:
  struct Edge {
    uint32_t from;
    uint32_t to;
  };

  // A function stands for what it returns, and a variable's own pointer for what it holds.
  void flow(const Inst& from, const Inst& to) {
    if (is_logical_pointer(from)) edges_.push_back({from.index, to.index});
  }

  void connect(const Inst& inst) {
    if (inst.is(Op::ReturnValue)) flow(inst.link(1), *module_.function_of(inst).inst);
    if (inst.is(Op::Store)) flow(inst.link(2), module_.root_of(inst.link(1)));
    if (inst.is(Op::FunctionCall)) connect_arguments(inst);
    if (!is_logical_pointer(inst) || inst.is(Op::Function)) return;
    Origin& origin = origins_[inst.index];
    origin.is_variable = makes_variable_pointer(inst.op);
    origin.is_inside_matrix = inst.is(Role::Derived) && enters_matrix(inst);
    if (inst.is_variable() && !data_type(inst).holds(Content::LogicalPointer))
      origin.root = inst.index;
    for (const Inst* operand :
         inst.links_from(3).first(inst.is(Op::FunctionCall) ? 1 : inst.operand_count()))
      flow(*operand, inst);
  }

  void connect_arguments(const Inst& call) {
    const Inst* parameter = &call.link(3);
    for (const Inst* argument : call.links_from(4)) {
      do ++parameter;
      while (!parameter->is(Op::FunctionParameter));
      flow(*argument, *parameter);
    }
  }

  void spread() {
    std::ranges::sort(edges_, {}, &Edge::from);
    Vec<uint32_t> pending;
    for (const Edge& edge : edges_) {
      if (pending.empty() || pending.back() != edge.from) pending.push_back(edge.from);
    }
    while (!pending.empty()) {
      const uint32_t source = pending.pop();
      const Origin from = origins_[source];
      const Edge* edge = std::ranges::lower_bound(edges_, source, {}, &Edge::from);
      for (; edge != edges_.end() && edge->from == source; ++edge) {
        Origin& to = origins_[edge->to];
        const uint32_t root = to.root == 0                     ? from.root
                              : one_of(from.root, 0U, to.root) ? to.root
                                                               : kManyRoots;
        const Origin joined = {root, to.is_variable || from.is_variable,
                               to.is_inside_matrix || from.is_inside_matrix};
        if (std::exchange(to, joined) != joined) pending.push_back(edge->to);
      }
    }
  }

  // An untyped pointer points to whatever an instruction takes it for.
  void check_untyped_access(Operand pointer, const Type& type) const {
    if (!origins_[pointer->index].is_variable || pointer.type().pointee()) return;
    require_extra(module_, !type.is_array() || !type.element().is_block(), pointer,
                  "is a variable pointer, so it cannot be used for an array of blocks");
    require(
        !type.holds(Content::Matrix), pointer,
        "is a variable pointer, so it cannot be used for a matrix, or an object that holds one");
  }

  void check(const Inst& inst) const {
    if (inst.is(Op::ArrayLength, Op::UntypedArrayLengthKHR)) {
      const Operand pointer = inst.operand(inst.is(Op::ArrayLength) ? 0 : 1);
      require(!origins_[pointer->index].is_variable, pointer, "cannot be a variable pointer");
    }
    if (inst.is(Op::Load)) check_untyped_access(inst.operand(0), inst.type());
    if (inst.is(Op::Store)) check_untyped_access(inst.operand(0), inst.operand(1).type());
    if (inst.is(Role::Derived) && inst.operand(0)->is(Role::TypeName))
      check_untyped_access(inst.operand(1), *inst.operand(0));
    const Origin& origin = origins_[inst.index];
    if (!origin.is_variable || inst.is_variable() || inst.is(Op::Function)) return;
    const Type& pointee = inst.type().pointee();
    require(!pointee.is_array() || !pointee.element().is_block(), inst,
            "a variable pointer cannot point to an array of blocks");
    require(
        !pointee.holds(Content::Matrix) && !origin.is_inside_matrix, inst,
        "a variable pointer cannot point to a matrix, into one, or to an object that holds one");
    require(
        !inst.is(Op::Select, Op::Phi) || origin.root != kManyRoots ||
            module_.has(Capability::VariablePointers),
        inst,
        "choosing between pointers into different buffers needs the VariablePointers capability");
  }

  Module& module_;
  Vec<Origin, 0> origins_;  // By instruction index.
  Vec<Edge, 0> edges_;
};

}  // namespace

void check_variable_pointers(Module& module) {
  // Calls must match their functions for arguments to be followed.
  if (module.has_variable_pointers() && module.has_logical_pointers() && !module.relaxes_pointers &&
      module.findings.empty())
    PointerFlow(module).run();
}

}  // namespace spur::val
