#include "binary/view.hpp"
#include "link/steps.hpp"
#include "support/failure.hpp"

namespace spur::linking {

std::vector<uint32_t> write(const Program& program, uint32_t version) {
  // The number under which the registry lists spirv-link.
  constexpr uint32_t kGenerator = 17 << 16;
  constexpr uint32_t kBoundWord = 3;
  std::vector<uint32_t> output = {binary::kMagic, version, kGenerator, 0, 0};
  std::vector<uint32_t> numbers(program.size(), 0);
  uint32_t bound = 1;
  const auto number_of = [&](Id id) {
    if (numbers[id] != 0) return numbers[id];
    if (!program.is_live(id)) {
      fail(ErrorKind::InvalidModule, "{}: the result of an {} is used where it cannot be",
           program.unit_name(id), grammar::name(program.op(id)));
    }
    return numbers[id] = bound++;
  };

  for (uint32_t section = 0; section < kSectionLimit; ++section) {
    for (const Id inst : program.section(static_cast<Section>(section))) {
      if (!program.is_live(inst)) continue;
      const std::span<const uint32_t> words = program.words(inst);
      const std::span<const OperandKind> kinds = program.kinds(inst);
      output.push_back(static_cast<uint32_t>(words.size()) << 16 | words[0]);
      for (uint32_t at = 1; at < words.size(); ++at)
        output.push_back(is_id(kinds[at]) ? number_of(program.resolve(words[at])) : words[at]);
    }
  }
  output[kBoundWord] = bound;
  return output;
}

}  // namespace spur::linking
