// Readable names for ids, such as "main", "v4float" and "uint_1". Each is unique in its module and
// is legal after a %. Test suites match them, so they are exactly those of SPIRV-Tools.
#pragma once

#include "binary/view.hpp"
#include "text/text_buffer.hpp"

namespace spur::text {

class FriendlyNames {
 public:
  // Before a suffix. The names of types contain those of their parts, and could grow without end.
  static constexpr size_t kLongestName = 256;

  explicit FriendlyNames(const binary::View& view);

  // Empty for an id that goes by its number.
  std::string_view find(uint32_t id) const {
    const uint32_t ordinal = view_.ordinal_of(id);
    return text_of(ordinal != 0 ? ordinal : find_undefined(id));
  }
  std::string_view of_definition(uint32_t ordinal) const { return text_of(ordinal); }

 private:
  struct Name {
    uint32_t id;
    uint32_t size;  // 0 if it goes by its number, or is not settled yet. The first suggestion wins.
    size_t offset;
    // Where the search for a free "<this name>_<n>" resumes.
    uint32_t next_suffix;
  };

  std::string_view text_of(uint32_t slot) const {
    const Name& name = names_.data()[slot];
    return pool_.view(name.offset, name.size);
  }
  uint32_t find_undefined(uint32_t id) const;
  uint32_t slot_for(uint32_t id);
  uint32_t slot_numbered(std::string_view name) const;
  uint32_t claim(uint32_t slot);

  void visit(const binary::InstView& inst);
  void draft_from_definition(const binary::InstView& inst);
  void draft_type(const binary::InstView& inst);
  void draft_id(uint32_t id);
  void suggest(uint32_t id, std::string_view name);
  void settle(uint32_t slot, uint32_t id);

  const binary::View& view_;
  // Indexed by the definition's ordinal. Ids that are named but never defined come after those.
  Vec<Name, 320> names_;
  HashIndex undefined_slots_;
  HashIndex slots_by_name_;
  uint32_t visited_ = 0;  // The ordinal of the latest instruction. Those before it are settled.
  bool has_numeric_name_ = false;
  TextBuffer pool_;
  TextBuffer draft_;
};

}  // namespace spur::text
