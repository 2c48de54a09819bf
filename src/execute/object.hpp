// The bytes of one variable or resource. Only the pages that are touched exist.
#pragma once

#include <functional>
#include <memory>

#include "execute/inputs.hpp"

namespace spur::execute {

class Object {
 public:
  struct Written {
    uint64_t offset;
    Scalar scalar;
    uint32_t instruction;
  };

  // Its bytes start out undefined. All variables of a run count their pages together.
  explicit Object(size_t& variable_pages) : variable_pages_(&variable_pages) {}
  // They start out as the inputs say, if the resource holds any.
  Object(Inputs& inputs, ResourceId resource, uint64_t address_base);

  // Beyond it, an access is undefined behaviour.
  uint64_t size() const { return size_; }
  // Forgets what was written.
  void reset(uint64_t size, bool is_zeroed = false);

  Cell load(uint64_t offset, Scalar scalar);
  void store(uint64_t offset, Scalar scalar, Cell value, uint32_t instruction);

  bool is_written(uint64_t offset) const;
  // In order, as the types that stored them.
  std::vector<Written> written() const;
  // The instruction that last stored to that place, or UINT32_MAX.
  uint32_t writer_of(uint64_t offset) const;

 private:
  static constexpr uint64_t kPageBytes = 64;
  enum State : uint8_t { kUntouched, kRead, kWritten, kWrittenUndefined };

  struct Page {
    uint8_t bytes[kPageBytes];
    State states[kPageBytes];
    Scalar scalars[kPageBytes];  // Where a stored one begins.
    uint32_t writers[kPageBytes / 4];
  };

  Page& page_at(uint64_t offset) {
    if (offset / kPageBytes != last_number_) find_page(offset / kPageBytes);
    return *last_page_;
  }
  void find_page(uint64_t number);
  void fill(uint64_t offset, Scalar scalar);

  Inputs* inputs_ = nullptr;
  uint64_t* unpaid_steps_ = nullptr;
  size_t* variable_pages_ = nullptr;
  ResourceId resource_ = 0;
  uint64_t address_base_ = 0;
  uint64_t size_ = UINT64_MAX;
  bool is_zeroed_ = false;
  std::unordered_map<uint64_t, Page> pages_;
  uint64_t last_number_ = UINT64_MAX;
  Page* last_page_ = nullptr;
};

}  // namespace spur::execute
