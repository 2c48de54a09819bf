#include "execute/annotations.hpp"

#include <algorithm>

#include "semantics/sections.hpp"

namespace spur::execute {

Annotations::Annotations(const binary::View& view) {
  for (const binary::InstView& inst : view.instructions()) {
    if (!is_before_globals(section_of(inst.op()))) break;
    const std::span<const uint32_t> words = inst.words();
    switch (inst.op()) {
      case Op::Name: names_[words[1]] = inst.string(2); break;
      case Op::Decorate:
      case Op::DecorateId:
        add(words[1], kWhole, words.subspan(2));
        if (words[2] == raw(Decoration::LinkageAttributes) &&
            words.back() != raw(LinkageType::Import))
          exports_[words[1]] = inst.string(3);
        break;
      case Op::MemberDecorate:
      case Op::MemberDecorateIdEXT: add(words[1], words[2], words.subspan(3)); break;
      case Op::GroupDecorate:
        for (const uint32_t target : words.subspan(2)) apply_group(words[1], target, kWhole);
        break;
      case Op::GroupMemberDecorate:
        for (size_t i = 2; i + 1 < words.size(); i += 2)
          apply_group(words[1], words[i], words[i + 1]);
        break;
      default: break;
    }
  }
}

void Annotations::add(uint32_t target, uint32_t member, std::span<const uint32_t> words) {
  decorations_[key(target, member)].push_back(
      {static_cast<Decoration>(words[0]), words.size() > 1 ? words[1] : 0});
}

void Annotations::apply_group(uint32_t group, uint32_t target, uint32_t member) {
  const std::vector<Entry> entries = decorations_[key(group, kWhole)];
  std::vector<Entry>& own = decorations_[key(target, member)];
  own.insert(own.end(), entries.begin(), entries.end());
}

std::optional<uint32_t> Annotations::find(uint32_t target, Decoration kind, uint32_t member) const {
  const auto found = decorations_.find(key(target, member));
  if (found == decorations_.end()) return std::nullopt;
  for (const Entry& entry : found->second) {
    if (entry.kind == kind) return entry.value;
  }
  return std::nullopt;
}

bool Annotations::is_passed_by_value(uint32_t parameter) const {
  const auto found = decorations_.find(key(parameter, kWhole));
  return found != decorations_.end() && std::ranges::any_of(found->second, [](const Entry& entry) {
           return entry.kind == Decoration::FuncParamAttr &&
                  entry.value == raw(FunctionParameterAttribute::ByVal);
         });
}

std::string_view Annotations::name_of(uint32_t target) const {
  const auto found = names_.find(target);
  return found == names_.end() ? std::string_view() : found->second;
}

std::string_view Annotations::export_name_of(uint32_t target) const {
  const auto found = exports_.find(target);
  return found == exports_.end() ? std::string_view() : found->second;
}

}  // namespace spur::execute
