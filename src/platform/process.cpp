#include "platform/process.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "platform/system.hpp"

namespace spur::platform {

#ifdef _WIN32

// Children inherit this, so a test that crashes does not wait for a click.
void prepare_process() { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

void expect_memory_use(size_t /*bytes*/) {}

size_t thread_allowance() { return SIZE_MAX; }

#else

namespace {

uint64_t soft_limit(int resource) {
  rlimit limit = {};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                             : UINT64_MAX;
}

}  // namespace

void expect_memory_use([[maybe_unused]] size_t bytes) {
#ifdef __GLIBC__
  constexpr size_t kLargePage = size_t{2} << 20;
  static std::atomic_flag has_large_pages;
  static void* small_pages = nullptr;
  if (bytes < kLargePage || has_large_pages.test_and_set()) return;
  bytes += kLargePage - bytes % kLargePage;
  small_pages = std::malloc(kLargePage + bytes);
  if (!small_pages) return;
  // All of the block from its first large page on goes back to the heap, to be used next.
  const size_t lead = kLargePage - reinterpret_cast<uintptr_t>(small_pages) % kLargePage;
  madvise(static_cast<char*>(small_pages) + lead, bytes, MADV_HUGEPAGE);
  small_pages = std::realloc(small_pages, lead);
#endif
}

void prepare_process() {
#ifdef __GLIBC__
  // Fresh pages cost more than all else in a large run, so freed memory is kept for reuse.
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
#endif
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  // An output would otherwise get the number of a closed stream, and with it the messages. Opened
  // the wrong way round, the stream still fails.
  for (const int stream : {kStandardInput, kStandardOutput, kStandardError}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == kStandardInput ? O_WRONLY : O_RDONLY);
  }
  // If it were inherited as ignored, the exit status of a child would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

size_t thread_allowance() {
  // A thread reserves its stack, and with glibc a heap. Half of the memory is left for the work.
  constexpr uint64_t kHeap = uint64_t{64} << 20;
  constexpr uint64_t kUsualStack = uint64_t{8} << 20;
  const uint64_t stack = soft_limit(RLIMIT_STACK);
  const uint64_t memory = std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
  const uint64_t helpers = memory / 2 / (kHeap + (stack == UINT64_MAX ? kUsualStack : stack));
  // Each may have two files open, and some are open from the start.
  constexpr uint64_t kOpenAlready = 8;
  const uint64_t files = std::max(soft_limit(RLIMIT_NOFILE), kOpenAlready + 2) - kOpenAlready;
  return std::min<uint64_t>({helpers + 1, files / 2, SIZE_MAX});
}

#endif

}  // namespace spur::platform
