// Implements the mode `whole-writes`. At each write from the host, Oclgrind forgets which parts of a buffer
// were initialised, and it treats a fill or a rectangular write as many such writes. This mode turns each of
// those into one write of the whole buffer.

#include "layer.hpp"

#include <vector>

namespace sharing_layer {
namespace {

template <typename Change>
cl_int rewrite(cl_command_queue queue, cl_mem buffer, cl_event* event, Change change) {
    std::size_t size = 0;
    driver().clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
    std::vector<char> bytes(size);
    driver().clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
    change(bytes.data());
    return layer().overrides.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr,
                                                  event);
}

}  // namespace

void write_only_whole_buffers(Table& table) {
    table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem buffer, const void* pattern,
                                   std::size_t length, std::size_t offset, std::size_t size, cl_uint,
                                   const cl_event*, cl_event* event) {
        return rewrite(queue, buffer, event, [&](char* bytes) {
            for (std::size_t at = offset; at < offset + size; at += length)
                std::memcpy(bytes + at, pattern, length);
        });
    };
    table.clEnqueueWriteBufferRect = [](cl_command_queue queue, cl_mem buffer, cl_bool, Sizes to, Sizes,
                                        Sizes region, std::size_t pitch, std::size_t, std::size_t,
                                        std::size_t, const void* packed, cl_uint, const cl_event*,
                                        cl_event* event) {
        return rewrite(queue, buffer, event, [&](char* bytes) {
            for (std::size_t y = 0; y < region[1]; ++y)
                std::memcpy(bytes + (to[1] + y) * pitch + to[0],
                            static_cast<const char*>(packed) + y * region[0], region[0]);
        });
    };
}

}  // namespace sharing_layer
