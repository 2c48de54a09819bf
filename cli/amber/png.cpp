#include "amber/png.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

#include "amber/inflate.hpp"
#include "support/bits.hpp"
#include "support/failure.hpp"

namespace spur::cli::amber {
namespace {

void require(bool condition, std::string_view otherwise) {
  if (!condition) fail(ErrorKind::InvalidArgument, "the PNG file {}", otherwise);
}

uint32_t big_endian(std::string_view bytes, size_t at, size_t count) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(at, count)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

uint32_t checksum(std::string_view bytes) {
  uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  }
  return ~crc;
}

// By type. Those of one type are joined.
std::map<std::string_view, std::string> chunks_of(std::string_view file) {
  require(file.starts_with("\x89PNG\r\n\x1A\n"), "lacks its signature");
  std::map<std::string_view, std::string> chunks;
  for (file.remove_prefix(8); !chunks.contains("IEND");) {
    const size_t size = big_endian(file, 0, 4);
    require(file.size() >= 12 && size <= file.size() - 12, "is cut short");
    require(checksum(file.substr(4, 4 + size)) == big_endian(file, 8 + size, 4), "is damaged");
    chunks[file.substr(4, 4)] += file.substr(8, size);
    file.remove_prefix(12 + size);
  }
  return chunks;
}

int predicted(uint8_t filter, int left, int above, int corner) {
  switch (filter) {
    case 0: return 0;
    case 1: return left;
    case 2: return above;
    case 3: return (left + above) / 2;
    default: require(filter == 4, "has an unknown filter");
  }
  const auto error = [&](int it) { return std::abs(left + above - corner - it); };
  return std::min({left, above, corner}, [&](int a, int b) { return error(a) < error(b); });
}

// The pixels that one pass of interlacing holds.
struct Pass {
  uint32_t left, top, step_x, step_y;
};
constexpr Pass kWhole[] = {{0, 0, 1, 1}};
constexpr Pass kAdam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                           {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

class Reader {
 public:
  explicit Reader(std::string_view file) : chunks_(chunks_of(file)) {}

  Picture run() {
    const std::span<const Pass> passes = read_header();
    size_t size = 0;
    for (const Pass& pass : passes) size += rows_of(pass) * (1 + row_bytes(pass));
    const std::string_view compressed = chunks_["IDAT"];
    require(compressed.size() > 2, "has no pixels");
    std::vector<uint8_t> bytes = inflate(compressed.substr(2), size);
    picture_.rgba.resize(size_t{4} * picture_.width * picture_.height);
    std::span<uint8_t> rest = bytes;
    for (const Pass& pass : passes) read_pass(pass, rest);
    return std::move(picture_);
  }

 private:
  static constexpr uint32_t kPalette = 3;

  std::span<const Pass> read_header() {
    constexpr uint32_t kSamples[] = {1, 0, 3, 1, 2, 0, 4};
    const std::string_view header = chunks_["IHDR"];
    require(header.size() == 13, "has no header");
    picture_ = {big_endian(header, 0, 4), big_endian(header, 4, 4)};
    require(uint64_t{picture_.width} * picture_.height - 1 < 1 << 24,
            "has no pixels, or more than the limit of 2^24");
    depth_ = big_endian(header, 8, 1);
    color_type_ = big_endian(header, 9, 1);
    samples_ = color_type_ < std::size(kSamples) ? kSamples[color_type_] : 0;
    require(samples_ != 0 && std::has_single_bit(depth_) && depth_ <= 16,
            "has an unknown color type or depth");
    palette_ = chunks_["PLTE"];
    transparency_ = chunks_["tRNS"];
    return header[12] != 0 ? std::span<const Pass>(kAdam7) : kWhole;
  }

  size_t columns_of(const Pass& pass) const {
    return (picture_.width + pass.step_x - 1 - pass.left) / pass.step_x;
  }
  size_t rows_of(const Pass& pass) const {
    return columns_of(pass) == 0 ? 0 : (picture_.height + pass.step_y - 1 - pass.top) / pass.step_y;
  }
  size_t row_bytes(const Pass& pass) const {
    return (columns_of(pass) * samples_ * depth_ + 7) / 8;
  }

  void read_pass(const Pass& pass, std::span<uint8_t>& rest) {
    const size_t back = (samples_ * depth_ + 7) / 8;
    const std::vector<uint8_t> zeros(row_bytes(pass));
    std::span<const uint8_t> above = zeros;
    for (size_t y = 0; y < rows_of(pass); ++y) {
      const std::span<uint8_t> row = rest.subspan(1, above.size());
      for (size_t i = 0; i < row.size(); ++i)
        row[i] += predicted(rest[0], i < back ? 0 : row[i - back], above[i],
                            i < back ? 0 : above[i - back]);
      const size_t first = (pass.top + y * pass.step_y) * picture_.width + pass.left;
      for (size_t x = 0; x < columns_of(pass); ++x)
        read_pixel(row, x, &picture_.rgba[4 * (first + x * pass.step_x)]);
      above = row;
      rest = rest.subspan(1 + row.size());
    }
  }

  uint32_t sample_at(std::span<const uint8_t> row, size_t index) const {
    const size_t bit = index * depth_;
    if (depth_ == 16) return row[bit / 8] << 8 | row[bit / 8 + 1];
    return row[bit / 8] >> (8 - depth_ - bit % 8) & low_bits(depth_);
  }

  void read_pixel(std::span<const uint8_t> row, size_t x, uint8_t* rgba) const {
    if (color_type_ == kPalette) {
      const size_t entry = sample_at(row, x);
      require(3 * entry + 3 <= palette_.size(), "names a color that its palette lacks");
      std::ranges::copy(palette_.substr(3 * entry, 3), rgba);
      rgba[3] = entry < transparency_.size() ? transparency_[entry] : 255;
      return;
    }
    const auto scaled = [&](uint32_t index) {
      const uint32_t value = sample_at(row, x * samples_ + index);
      return static_cast<uint8_t>(depth_ == 16 ? value >> 8 : value * 255 / low_bits(depth_));
    };
    // Without an alpha channel, one color may be transparent.
    bool is_transparent = transparency_.size() == size_t{2} * samples_;
    for (size_t i = 0; i < samples_ && is_transparent; ++i)
      is_transparent = sample_at(row, x * samples_ + i) == big_endian(transparency_, 2 * i, 2);
    for (uint32_t i = 0; i < 3; ++i) rgba[i] = scaled(samples_ < 3 ? 0 : i);
    rgba[3] = samples_ % 2 == 0 ? scaled(samples_ - 1) : is_transparent ? 0 : 255;
  }

  std::map<std::string_view, std::string> chunks_;
  Picture picture_;
  uint32_t depth_ = 0;
  uint32_t color_type_ = 0;
  uint32_t samples_ = 0;  // In a pixel.
  std::string_view palette_;
  std::string_view transparency_;
};

}  // namespace

Picture read_png(std::string_view file) { return Reader(file).run(); }

}  // namespace spur::cli::amber
