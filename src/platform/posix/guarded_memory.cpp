#include "platform/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "core/rounding.hpp"

namespace cleave {
namespace {

std::size_t whole_pages(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    return round_up_to_multiple(bytes, page);
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t bytes, GuardedEnd flush)
    : mapped_bytes_(whole_pages(bytes) + 2 * fence_bytes),
      mapping_(static_cast<std::byte*>(
          ::mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      data_(mapping_ + fence_bytes + (flush == GuardedEnd::End ? whole_pages(bytes) - bytes : 0)) {
    if (mapping_ != MAP_FAILED &&
        ::mprotect(mapping_ + fence_bytes, whole_pages(bytes), PROT_READ | PROT_WRITE) == 0) {
#ifdef MADV_HUGEPAGE
        // With small pages, the page faults would take longer than most kernels do.
        ::madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE);
#endif
        return;
    }
    ::munmap(mapping_, mapped_bytes_);
    throw std::bad_alloc();
}

GuardedMemory::~GuardedMemory() {
    ::munmap(mapping_, mapped_bytes_);
}

}  // namespace cleave
