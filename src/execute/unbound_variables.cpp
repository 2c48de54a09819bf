#include "execute/unbound_variables.hpp"

#include <map>

namespace spur::execute {
namespace {

bool is_of_host(StorageClass storage) {
  using enum StorageClass;
  return one_of(storage, UniformConstant, Uniform, StorageBuffer, CrossWorkgroup, AtomicCounter,
                Image, ShaderRecordBufferKHR);
}

}  // namespace

UnboundVariables::UnboundVariables(const binary::View& view, const Annotations& annotations) {
  for (const binary::InstView& inst : view.instructions()) {
    if (!one_of(inst.op(), Op::Variable, Op::UntypedVariableKHR)) continue;
    const uint32_t id = inst.result_id();
    const bool has_initializer = inst.word_count() > (inst.op() == Op::Variable ? 4 : 5);
    if (!is_of_host(static_cast<StorageClass>(inst.word(3))) || has_initializer ||
        annotations.has(id, Decoration::Binding) || annotations.has(id, Decoration::Location) ||
        annotations.has(id, Decoration::BuiltIn))
      continue;
    places_[id] = entries_.size();
    entries_.push_back({id, inst.type_id(), inst.word(3), annotations.name_of(id),
                        static_cast<uint32_t>(entries_.size() + 1)});
  }
}

uint32_t UnboundVariables::number_of(uint32_t id) const {
  const auto found = places_.find(id);
  return found != places_.end() ? entries_[found->second].number : 0;
}

// Changes nothing unless the keys tell the variables apart, and `first` has them all.
template <typename Key>
bool UnboundVariables::match(const UnboundVariables& first, Key key) {
  std::map<decltype(key(entries_[0])), uint32_t> numbers;
  for (const Entry& entry : first.entries_) {
    if (!numbers.emplace(key(entry), entry.number).second) return false;
  }
  std::vector<Entry> matched = entries_;
  for (Entry& entry : matched) {
    const auto found = numbers.extract(key(entry));
    if (!found) return false;
    entry.number = found.mapped();
  }
  entries_ = std::move(matched);
  return true;
}

bool UnboundVariables::take_numbers_from(const UnboundVariables& first) {
  return match(first, [](const Entry& it) { return std::pair(it.storage, it.name); }) ||
         match(first, [](const Entry& it) { return std::pair(it.type, it.id); }) ||
         entries_.empty() ||
         (entries_.size() == first.entries_.size() &&
          match(first, [](const Entry& it) { return std::pair(it.storage, it.number); }));
}

}  // namespace spur::execute
