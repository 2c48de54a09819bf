#include "execute/object.hpp"

#include <algorithm>

namespace spur::execute {

Object::Object(Inputs& inputs, ResourceId resource, uint64_t address_base)
    : inputs_(inputs.resources()[resource].holds_inputs() ? &inputs : nullptr),
      unpaid_steps_(&inputs.unpaid_steps),
      resource_(resource),
      address_base_(address_base),
      size_(inputs.size_of(resource).value_or(UINT64_MAX)) {}

void Object::reset(uint64_t size, bool is_zeroed) {
  size_ = size;
  is_zeroed_ = is_zeroed;
  if (variable_pages_) *variable_pages_ -= pages_.size();
  if (!pages_.empty()) pages_ = {};
  last_number_ = UINT64_MAX;
}

void Object::find_page(uint64_t number) {
  constexpr size_t kMostPages = 1 << 20;
  if (pages_.size() > kMostPages) unsupported("the run touches more than 64 MB of one resource");
  constexpr uint64_t kStepsForPage = 32;
  const auto [page, is_new] = pages_.try_emplace(number);
  if (is_new && unpaid_steps_) *unpaid_steps_ += kStepsForPage;
  if (is_new && variable_pages_ && ++*variable_pages_ > kMostPages)
    unsupported("the run touches more than 64 MB of its variables");
  last_page_ = &page->second;
  last_number_ = number;
}

void Object::fill(uint64_t offset, Scalar scalar) {
  const uint64_t bits = inputs_ ? inputs_->read({resource_, offset}, scalar, address_base_) : 0;
  for (uint32_t i = 0; i < scalar.bytes(); ++i) {
    Page& page = page_at(offset + i);
    const uint64_t at = (offset + i) % kPageBytes;
    if (page.states[at] != kUntouched) continue;
    page.bytes[at] = static_cast<uint8_t>(bits >> i * 8);
    page.states[at] = kRead;
  }
}

Cell Object::load(uint64_t offset, Scalar scalar) {
  Cell cell;
  for (uint32_t i = 0; i < scalar.bytes(); ++i) {
    const uint64_t at = (offset + i) % kPageBytes;
    if (page_at(offset + i).states[at] == kUntouched && (inputs_ || is_zeroed_))
      fill(offset, scalar);
    const Page& page = page_at(offset + i);
    cell.bits |= uint64_t{page.bytes[at]} << i * 8;
    if (page.states[at] == kUntouched || page.states[at] == kWrittenUndefined)
      cell.flaws = kUndefined;
  }
  cell.bits &= low_bits(scalar.width);
  return cell;
}

void Object::store(uint64_t offset, Scalar scalar, Cell value, uint32_t instruction) {
  for (uint32_t i = 0; i < scalar.bytes(); ++i) {
    Page& page = page_at(offset + i);
    const uint64_t at = (offset + i) % kPageBytes;
    page.bytes[at] = static_cast<uint8_t>(value.bits >> i * 8);
    page.states[at] = value.is_defined() ? kWritten : kWrittenUndefined;
    page.scalars[at] = i == 0 ? scalar : Scalar();
    page.writers[at / 4] = instruction;
  }
}

bool Object::is_written(uint64_t offset) const {
  const auto found = pages_.find(offset / kPageBytes);
  return found != pages_.end() && found->second.states[offset % kPageBytes] >= kWritten;
}

uint32_t Object::writer_of(uint64_t offset) const {
  return is_written(offset) ? pages_.at(offset / kPageBytes).writers[offset % kPageBytes / 4]
                            : UINT32_MAX;
}

std::vector<Object::Written> Object::written() const {
  std::vector<uint64_t> numbers;
  numbers.reserve(pages_.size());
  for (const auto& entry : pages_) numbers.push_back(entry.first);
  std::ranges::sort(numbers);
  std::vector<Written> found;
  uint64_t covered = 0;
  for (const uint64_t number : numbers) {
    const Page& page = pages_.at(number);
    for (uint64_t at = 0; at < kPageBytes; ++at) {
      const uint64_t offset = number * kPageBytes + at;
      Scalar scalar = page.scalars[at];
      if (page.states[at] < kWritten || (scalar.width == 0 && offset < covered)) continue;
      // What is left of a value whose first bytes were overwritten.
      if (scalar.width == 0) scalar = {Scalar::Kind::Unsigned, 8};
      found.push_back({offset, scalar, page.writers[at / 4]});
      covered = offset + scalar.bytes();
    }
  }
  return found;
}

}  // namespace spur::execute
