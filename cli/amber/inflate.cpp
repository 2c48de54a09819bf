#include "amber/inflate.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "support/failure.hpp"

namespace spur::cli::amber {
namespace {

void require(bool condition) {
  if (!condition)
    fail(ErrorKind::InvalidArgument, "the compressed data of the PNG file is damaged");
}

// A canonical Huffman code: the symbols of each length, in order.
using Code = std::array<std::vector<uint32_t>, 16>;

Code code_of(std::span<const uint8_t> lengths) {
  Code code;
  for (uint32_t symbol = 0; symbol < lengths.size(); ++symbol)
    code[lengths[symbol]].push_back(symbol);
  return code;
}

class Inflater {
 public:
  Inflater(std::string_view stream, size_t size) : stream_(stream), size_(size) {}

  std::vector<uint8_t> run() {
    for (bool is_last = false; !is_last;) {
      is_last = take_bits(1) != 0;
      switch (take_bits(2)) {
        case 0: read_stored(); break;
        case 1: read_with_fixed_codes(); break;
        case 2: read_with_own_codes(); break;
        default: require(false);
      }
    }
    require(bytes_.size() == size_);
    return std::move(bytes_);
  }

 private:
  uint32_t take_bits(uint32_t count) {
    require(bit_ + count <= 8 * stream_.size());
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; ++i, ++bit_)
      bits |= (static_cast<uint8_t>(stream_[bit_ / 8]) >> bit_ % 8 & 1U) << i;
    return bits;
  }

  uint32_t take_symbol(const Code& code) {
    size_t rank = 0;  // Among the codes that are at least this long.
    for (size_t length = 1;; ++length) {
      require(length < code.size());
      rank = 2 * rank + take_bits(1);
      if (rank < code[length].size()) return code[length][rank];
      rank -= code[length].size();
    }
  }

  // After the first two groups of symbols, each group has one more bit and twice the reach.
  uint32_t take_amount(uint32_t symbol, uint32_t group) {
    if (symbol < 2 * group) return symbol;
    const uint32_t extra = symbol / group - 1;
    return ((group + symbol % group) << extra) + take_bits(extra);
  }

  void put(uint32_t byte) {
    require(bytes_.size() < size_);
    bytes_.push_back(static_cast<uint8_t>(byte));
  }

  void read_stored() {
    bit_ = (bit_ + 7) / 8 * 8;
    const uint32_t count = take_bits(16);
    require(count == (take_bits(16) ^ 0xFFFF));
    for (uint32_t i = 0; i < count; ++i) put(take_bits(8));
  }

  void read_with_fixed_codes() {
    std::vector<uint8_t> lengths(288, 8);
    std::fill(&lengths[144], &lengths[256], 9);
    std::fill(&lengths[256], &lengths[280], 7);
    read_block(code_of(lengths), code_of(std::vector<uint8_t>(30, 5)));
  }

  void read_with_own_codes() {
    constexpr uint8_t kOrder[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const uint32_t literals = 257 + take_bits(5);
    const uint32_t distances = 1 + take_bits(5);
    uint8_t of_lengths[std::size(kOrder)] = {};
    for (const uint8_t symbol : std::span(kOrder).first(4 + take_bits(4)))
      of_lengths[symbol] = static_cast<uint8_t>(take_bits(3));
    const Code code = code_of(of_lengths);
    std::vector<uint8_t> lengths;
    while (lengths.size() < literals + distances) {
      const uint32_t symbol = take_symbol(code);
      if (symbol < 16) {
        lengths.push_back(static_cast<uint8_t>(symbol));
      } else if (symbol == 16) {
        require(!lengths.empty());
        lengths.insert(lengths.end(), 3 + take_bits(2), uint8_t{lengths.back()});
      } else {
        lengths.resize(lengths.size() + (symbol == 17 ? 3 + take_bits(3) : 11 + take_bits(7)));
      }
    }
    const std::span<const uint8_t> all = lengths;
    read_block(code_of(all.first(literals)), code_of(all.subspan(literals, distances)));
  }

  void read_block(const Code& literals, const Code& distances) {
    constexpr uint32_t kEnd = 256;
    constexpr uint32_t kLongest = 285;
    for (uint32_t symbol; (symbol = take_symbol(literals)) != kEnd;) {
      if (symbol < kEnd) {
        put(symbol);
        continue;
      }
      const uint32_t count = symbol == kLongest ? 258 : 3 + take_amount(symbol - kEnd - 1, 4);
      const uint32_t distance = 1 + take_amount(take_symbol(distances), 2);
      require(distance <= bytes_.size());
      for (uint32_t i = 0; i < count; ++i) put(bytes_[bytes_.size() - distance]);
    }
  }

  std::string_view stream_;
  size_t size_;
  size_t bit_ = 0;
  std::vector<uint8_t> bytes_;
};

}  // namespace

std::vector<uint8_t> inflate(std::string_view stream, size_t size) {
  return Inflater(stream, size).run();
}

}  // namespace spur::cli::amber
