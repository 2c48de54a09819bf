// Reads a module from whichever form a file has it in.
#include <algorithm>
#include <cstring>

#include "spur/text.hpp"
#include "support/failure.hpp"
#include "text/file_kind.hpp"
#include "text/hex_stream.hpp"

namespace spur {
namespace {

std::vector<uint32_t> to_words(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (bytes.size() % sizeof(uint32_t) != 0) {
    fail_at(ErrorKind::InvalidBinary, {.index = words.size()},
            "the module is truncated: its {} bytes are not a whole number of words", bytes.size());
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::vector<uint32_t> read(std::string_view contents, const AssembleOptions& options) {
  if (contents.empty()) fail(ErrorKind::InvalidBinary, "the file is empty");
  if (text::is_binary(contents)) return to_words(contents);
  if (const std::optional<std::string> bytes = text::decode_hex_stream(contents))
    return to_words(*bytes);

  text::reject_unless_assembly(contents);
  // Any header has a null in its version and in its schema.
  if (contents.substr(0, 20).find('\0') != std::string_view::npos)
    fail(ErrorKind::InvalidBinary, "not SPIR-V: the file does not begin with the magic number");
  Result<std::vector<uint32_t>> words = assemble(contents, options);
  if (!words) throw Failure{words.error()};
  return std::move(*words);
}

}  // namespace

Result<std::vector<uint32_t>> read_module(std::string_view contents,
                                          const AssembleOptions& options) {
  return catch_failures([&] { return read(contents, options); });
}

}  // namespace spur
