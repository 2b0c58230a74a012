#include "runtime/preflight/guarded_buffers.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// The margin's size is a multiple of any device's alignment, because a sub-buffer must start at such a
/// multiple.
constexpr std::size_t margin_words = 16384, margin_bytes = margin_words * sizeof(cl_uint);

/// As a float this pattern is about 0.1, so a kernel that adds to it changes it too.
constexpr cl_uint margin_pattern = 0x3dc1ea5e;

}  // namespace

GuardedBuffers::GuardedBuffers(const Executor& executor, GuardedMemory::GuardedEnd flush)
    : executor_(executor), flush_(flush) {}

GuardedBuffers::~GuardedBuffers() {
    executor_.try_to_finish(executor_.queue());
}

DeviceImage GuardedBuffers::allocate(const BufferLayout& layout) {
    const Device& device = executor_.device();
    if (device.is_cpu())
        return executor_.allocate(layout, memory_.emplace_back(layout.bytes(), flush_).data());
    const std::size_t bytes = layout.bytes() + margin_bytes;
    if (layout.storage == Storage::Image || bytes > device.largest_allocation)
        return executor_.allocate(layout);

    // A discrete GPU would access the host's memory too slowly to show how long a kernel really takes.
    void* host_memory = !device.is_discrete ? memory_.emplace_back(bytes, flush_).data() : nullptr;
    const bool margin_leads = flush_ == GuardedMemory::GuardedEnd::End;
    Margin& margin = margins_.emplace_back(
        Margin{{executor_.context(),
                CL_MEM_READ_WRITE | (host_memory != nullptr ? CL_MEM_USE_HOST_PTR : cl_mem_flags{}), bytes,
                host_memory},
               margin_leads ? 0 : layout.bytes()});
    const std::vector<cl_uint> pattern(margin_words, margin_pattern);
    executor_.queue().enqueueWriteBuffer(margin.whole, CL_TRUE, margin.offset, margin_bytes, pattern.data());
    const cl_buffer_region region{margin_leads ? margin_bytes : 0, layout.bytes()};
    DeviceImage image{margin.whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region),
                      layout};
    executor_.clear(image);
    return image;
}

bool GuardedBuffers::are_margins_intact() const {
    if (margins_.empty()) return true;
    std::vector<cl_uint> words(margin_words);
    return std::ranges::all_of(margins_, [&](const Margin& margin) {
        executor_.queue().enqueueReadBuffer(margin.whole, CL_TRUE, margin.offset, margin_bytes, words.data());
        return std::ranges::count(words, margin_pattern) == margin_words;
    });
}

}  // namespace cleave
