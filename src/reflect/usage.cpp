#include "reflect/usage.hpp"

#include <algorithm>

#include "semantics/effects.hpp"

namespace spur::reflection {
namespace {

bool is_pointer(const InstView* type) {
  return type && one_of(type->op(), Op::TypePointer, Op::TypeUntypedPointerKHR);
}

bool is_local(uint32_t storage) {
  return one_of(static_cast<StorageClass>(storage), StorageClass::Function, StorageClass::Private);
}

}  // namespace

Usage::Usage(const binary::View& view) : view_(view), marks_(view.instructions().size() + 1) {
  for (const InstView& inst : view.instructions()) {
    if (is_type(inst.op())) note_type(inst);
    if (inst.op() == Op::Function) functions_[current_ = inst.result_id()];
    if (inst.op() == Op::FunctionParameter)
      functions_[current_].parameters.push_back(inst.result_id());
  }
  current_ = 0;
  for (const InstView& inst : view.instructions()) {
    if (inst.op() == Op::Function) current_ = inst.result_id();
    const bool is_idle = is_non_semantic(inst.ext_set()) || is_debug_info(inst.ext_set());
    if (current_ != 0 && !is_idle) read(inst);
  }
  propagate();
}

void Usage::note_type(const InstView& type) {
  const auto leads = [&](uint32_t part) { return leading_types_.contains(part); };
  const bool is_leading =
      is_pointer(&type) ? type.word(2) != raw(StorageClass::PhysicalStorageBuffer)
      : one_of(type.op(), Op::TypeArray, Op::TypeRuntimeArray) ? leads(type.word(2))
      : type.op() == Op::TypeStruct
          ? std::ranges::any_of(type.words().subspan(2), leads)
          : one_of(type.op(), Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage,
                   Op::TypeAccelerationStructureKHR, Op::TypeTensorARM);
  if (is_leading) leading_types_.insert(type.result_id());
}

const InstView* Usage::type_of(uint32_t value) const {
  const InstView* definition = view_.definition(value);
  return definition ? view_.definition(definition->type_id()) : nullptr;
}

bool Usage::leads_to_resources(uint32_t value) const {
  const InstView* type = type_of(value);
  return type && leading_types_.contains(type->result_id());
}

bool Usage::is_local_pointer(uint32_t value) const {
  return is_pointer(type_of(value)) && is_local(type_of(value)->word(2));
}

Usage::Node Usage::node_of(uint32_t value) {
  const InstView* definition = view_.definition(value);
  if (!definition || !one_of(definition->op(), Op::Variable, Op::UntypedVariableKHR) ||
      is_local(definition->word(3)))
    return view_.ordinal_of(value);
  const auto [place, is_new] =
      functions_[current_].globals.try_emplace(value, static_cast<Node>(marks_.size()));
  if (is_new) marks_.push_back(kNone);
  return place->second;
}

void Usage::derive(Node made, uint32_t from) {
  if (leads_to_resources(from)) edges_.emplace_back(made, node_of(from));
}

// An access to a local variable is none to the resources that it holds.
void Usage::mark(uint32_t value, Mark mark) {
  if (!leads_to_resources(value) || is_local_pointer(value)) return;
  const Node node = node_of(value);
  marks_[node] |= mark;
}

Usage::Mark Usage::mark_for(const InstView& inst, bool is_first) {
  switch (inst.op()) {
    case Op::ArrayLength:
    case Op::UntypedArrayLengthKHR:
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff:
    case Op::TensorQuerySizeARM: return kNone;
    case Op::Load:
    case Op::AtomicLoad: return kReads;
    case Op::ImageWrite:
    case Op::AtomicStore:
    case Op::TensorWriteARM:
    case Op::CooperativeMatrixStoreKHR:
    case Op::CooperativeMatrixStoreNV:
    case Op::CooperativeMatrixStoreTensorNV:
    case Op::CooperativeVectorStoreNV: return kWrites;
    case Op::CopyMemory:
    case Op::CopyMemorySized: return is_first ? kWrites : kReads;
    case Op::ExtInst: {
      if (inst.ext_set() != ExtSet::Glsl) return kBoth;
      return one_of(static_cast<Op>(kFirstGlslOp + inst.word(4)), Op::GlslModf, Op::GlslFrexp)
                 ? kWrites
                 : kReads;
    }
    default: break;
  }
  if (inst.op() >= Op::ImageQueryFormat && inst.op() <= Op::ImageQuerySamples) return kNone;
  const std::string_view name = grammar::name(inst.op());
  // The effects table takes the cooperative operations of extensions for writers.
  const bool only_reads = name.find("Load") != name.npos || name.find("MatrixMul") != name.npos;
  return effects(inst.op()).has(Effect::Writes) && !only_reads ? kBoth : kReads;
}

void Usage::read(const InstView& inst) {
  if (inst.op() == Op::FunctionCall) return read_call(inst);
  if (inst.op() == Op::ReturnValue) return derive(node_of(current_), inst.word(1));
  if (inst.op() == Op::Store || (inst.op() == Op::CopyMemory && is_local_pointer(inst.word(1))))
    return read_store(inst);
  const bool derives = leads_to_resources(inst.result_id());
  bool is_first = true;
  for (uint32_t at = inst.first_operand(); at < inst.word_count(); ++at) {
    const uint32_t value = inst.word(at);
    if (!is_id(view_.kinds(inst)[at]) || !leads_to_resources(value)) continue;
    derives ? derive(node_of(inst.result_id()), value) : mark(value, mark_for(inst, is_first));
    if (is_first && derives && is_local_pointer(inst.result_id()) && is_local_pointer(value))
      roots_[inst.result_id()] = roots_.try_emplace(value, value).first->second;
    is_first = false;
  }
}

void Usage::read_store(const InstView& inst) {
  const uint32_t target = inst.word(1);
  mark(target, kWrites);
  const InstView* source = type_of(inst.word(2));
  if (inst.op() == Op::CopyMemory && source &&
      (source->op() != Op::TypePointer || !leading_types_.contains(source->word(3))))
    return mark(inst.word(2), kReads);
  derive(node_of(roots_.try_emplace(target, target).first->second), inst.word(2));
}

void Usage::read_call(const InstView& call) {
  functions_[current_].callees.push_back(call.word(3));
  derive(node_of(call.result_id()), call.word(3));
  const std::vector<uint32_t>& parameters = functions_[call.word(3)].parameters;
  for (uint32_t i = 0; i < parameters.size() && 4 + i < call.word_count(); ++i) {
    const uint32_t argument = call.word(4 + i);
    derive(node_of(parameters[i]), argument);
    // The callee may store a handle there.
    if (is_local_pointer(argument))
      derive(node_of(roots_.try_emplace(argument, argument).first->second), parameters[i]);
  }
}

void Usage::propagate() {
  std::ranges::sort(edges_);
  std::vector<Node> changed;
  for (Node node = 0; node < marks_.size(); ++node) {
    if (marks_[node] != kNone) changed.push_back(node);
  }
  while (!changed.empty()) {
    const Node node = changed.back();
    changed.pop_back();
    for (auto edge = std::lower_bound(edges_.begin(), edges_.end(), std::pair(node, Node{0}));
         edge != edges_.end() && edge->first == node; ++edge) {
      if ((marks_[node] & ~marks_[edge->second]) == 0) continue;
      marks_[edge->second] |= marks_[node];
      changed.push_back(edge->second);
    }
  }
}

std::map<uint32_t, Reflection::Access> Usage::of(uint32_t function) const {
  std::map<uint32_t, Reflection::Access> found;
  std::unordered_set<uint32_t> seen = {function};
  for (std::vector<uint32_t> pending = {function}; !pending.empty();) {
    const auto next = functions_.find(pending.back());
    pending.pop_back();
    if (next == functions_.end()) continue;
    for (const auto& [variable, node] : next->second.globals) {
      found[variable].reads |= (marks_[node] & kReads) != 0;
      found[variable].writes |= (marks_[node] & kWrites) != 0;
    }
    for (const uint32_t callee : next->second.callees) {
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return found;
}

}  // namespace spur::reflection
