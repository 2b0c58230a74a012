// Makes calls succeed with wrong results, to prove that cleave's checks of pixels can fail.

#include "layer.hpp"

#include <array>

namespace sharing_layer {
namespace {

/// Flips one bit of the word in the middle of the data. The bit is high enough to make a large change to a
/// float, a count or a colour.
cl_int spoil(cl_int status, void* bytes, std::size_t count) {
    if (status == CL_SUCCESS && count >= 8) static_cast<unsigned char*>(bytes)[count / 8 * 4 + 2] ^= 0x40;
    return status;
}

void spoil_reads(Table& table) {
    table.clEnqueueReadBuffer = [](auto queue, cl_mem buffer, cl_bool, std::size_t offset, std::size_t size,
                                   void* to, auto... rest) {
        return spoil(layer().unspoilt.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, to, rest...),
                     to, size);
    };
}

void spoil_rectangles(Table& table) {
    table.clEnqueueReadBufferRect =
        [](auto queue, cl_mem buffer, cl_bool, Sizes from, Sizes origin, Sizes region, std::size_t pitch,
           std::size_t slice, std::size_t host_pitch, std::size_t host_slice, void* to, auto... rest) {
            return spoil(
                layer().unspoilt.clEnqueueReadBufferRect(queue, buffer, CL_TRUE, from, origin, region, pitch,
                                                         slice, host_pitch, host_slice, to, rest...),
                to, product(region, 3));
        };
}

void spoil_maps(Table& table) {
    table.clEnqueueMapBuffer = [](auto queue, cl_mem buffer, cl_bool, cl_map_flags flags, std::size_t offset,
                                  std::size_t size, auto... rest) {
        void* mapped =
            layer().unspoilt.clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, rest...);
        if (mapped) spoil(CL_SUCCESS, mapped, size);
        return mapped;
    };
}

void spoil_images(Table& table) {
    table.clEnqueueReadImage = [](auto queue, cl_mem image, cl_bool, Sizes origin, Sizes region,
                                  std::size_t pitch, std::size_t slice, void* to, auto... rest) {
        return spoil(layer().unspoilt.clEnqueueReadImage(queue, image, CL_TRUE, origin, region, pitch, slice,
                                                         to, rest...),
                     to, product(region, 3));
    };
}

/// Leaves out the last row of work-groups, where there are several.
void spoil_launches(Table& table) {
    table.clEnqueueNDRangeKernel = [](auto queue, cl_kernel kernel, cl_uint dimensions, Sizes offset,
                                      Sizes global, Sizes local, auto... rest) {
        std::array<std::size_t, 3> fewer{};
        std::copy_n(global, dimensions, fewer.begin());
        const std::size_t last = dimensions - 1, rows = local ? local[last] : 1;
        if (fewer.at(last) > rows) fewer.at(last) -= rows;
        return layer().unspoilt.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, fewer.data(), local,
                                                       rest...);
    };
}

}  // namespace

void add_spoiling(Table& table) {
    const Modes& modes = layer().modes;
    layer().unspoilt = table;
    if (modes.spoil_reads) spoil_reads(table);
    if (modes.spoil_rectangles) spoil_rectangles(table);
    if (modes.spoil_maps) spoil_maps(table);
    if (modes.spoil_images) spoil_images(table);
    if (modes.spoil_launches) spoil_launches(table);
}

}  // namespace sharing_layer
