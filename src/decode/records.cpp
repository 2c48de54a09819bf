// Splits an output buffer into its records.
#include <algorithm>

#include "decode/explainer.hpp"
#include "passes/instrument/protocol.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace instrument;

DecodedRecords split(decode::Explainer& explainer, std::span<const uint32_t> words,
                     const RecordOptions& options) {
  DecodedRecords decoded;
  std::vector<std::string>& problems = decoded.problems;
  if (words.size() < kFirstRecord) {
    problems.emplace_back("the buffer is truncated: it ends inside its 8-byte header");
    return decoded;
  }
  const uint64_t claimed_end = uint64_t{kFirstRecord} + words[kWrittenCount];
  const bool is_whole = claimed_end <= words.size();
  const size_t end = is_whole ? claimed_end : words.size();

  size_t at = kFirstRecord, unexplained = 0, first_unexplained = 0;
  for (; at < end && words[at] > kPayload && words[at] <= end - at; at += words[at]) {
    const std::span<const uint32_t> record = words.subspan(at, words[at]);
    if (options.shader_id && record[kShaderId] != options.shader_id) continue;
    if (std::optional<ShaderRecord> explained = explainer.explain(record)) {
      decoded.records.push_back(std::move(*explained));
    } else if (unexplained++ == 0) {
      first_unexplained = at;
    }
  }

  if (unexplained != 0) {
    problems.push_back(fmt::format(
        "the module does not explain {} of the records; the first is at word {}, from shader {}",
        unexplained, first_unexplained, words[first_unexplained + kShaderId]));
  }
  if (at == claimed_end) return decoded;
  // A shader writes a record whole or not at all, so a part of one means that the dump was cut.
  const uint32_t size = at < end ? words[at] : 0;
  const std::string loss = fmt::format("{} of the {} words that the shaders wrote are missing",
                                       claimed_end - at, words[kWrittenCount]);
  if (!is_whole && size == 0) {
    problems.push_back("the buffer overflowed, or its dump is truncated: " + loss);
  } else if (size > kPayload && size <= claimed_end - at) {
    problems.push_back(
        fmt::format("the buffer is truncated in the record at word {}: {}", at, loss));
  } else {
    problems.push_back(
        fmt::format("the record at word {} has the impossible size {}: {}", at, size, loss));
  }
  return decoded;
}

}  // namespace

Result<DecodedRecords> decode_records(std::span<const uint32_t> module,
                                      std::span<const std::byte> buffer,
                                      const RecordOptions& options) {
  return catch_failures([&] {
    decode::Explainer explainer(module);
    std::vector<uint32_t> words(buffer.size() / sizeof(uint32_t));
    std::ranges::copy(buffer.first(words.size() * sizeof(uint32_t)),
                      std::as_writable_bytes(std::span(words)).begin());
    return split(explainer, words, options);
  });
}

}  // namespace spur
