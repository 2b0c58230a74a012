#include "platform/guarded_memory.hpp"

#include <windows.h>

#include <new>

#include "core/rounding.hpp"

namespace cleave {
namespace {

std::size_t whole_pages(std::size_t bytes) {
    constexpr std::size_t page = 4096;
    return round_up_to_multiple(bytes, page);
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t bytes, GuardedEnd flush)
    : mapped_bytes_(whole_pages(bytes) + 2 * fence_bytes),
      mapping_(static_cast<std::byte*>(::VirtualAlloc(nullptr, mapped_bytes_, MEM_RESERVE, PAGE_NOACCESS))),
      data_(mapping_ + fence_bytes + (flush == GuardedEnd::End ? whole_pages(bytes) - bytes : 0)) {
    if (mapping_ != nullptr &&
        ::VirtualAlloc(mapping_ + fence_bytes, whole_pages(bytes), MEM_COMMIT, PAGE_READWRITE) != nullptr)
        return;
    ::VirtualFree(mapping_, 0, MEM_RELEASE);
    throw std::bad_alloc();
}

GuardedMemory::~GuardedMemory() {
    ::VirtualFree(mapping_, 0, MEM_RELEASE);
}

}  // namespace cleave
