// Holds the entry points that the OpenCL loader calls, and reports leaks and counts when the process exits.

#include "layer.hpp"

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

#include <algorithm>

namespace sharing_layer {

Layer& layer() {
    // The instance is never destroyed, because the application's static objects may release handles very
    // late.
    static auto* const instance = new Layer;
    return *instance;
}

namespace {

/// Runs after the executable's static destructors, so that the objects which they release do not count as
/// leaks.
[[gnu::destructor]] void report_at_exit() {
    // The layer was preloaded but never initialised. That happens in child processes, such as PoCL's linker.
    if (!driver().clGetPlatformIDs) return;
    locked([](Layer& state) {
        state.shared_images.for_each([](const auto& shared) {
            violation("leak: the image of texture {}{}", shared->texture(),
                      shared->acquired() ? ", still acquired" : "");
        });
        if (const auto count = state.sharing_contexts.size()) violation("leak: {} sharing context(s)", count);
        if (const auto count = state.events.size()) violation("leak: {} event(s)", count);
        state.objects.for_each([](std::string_view maker) { violation("leak: an object from {}", maker); });
        std::string calls =
            fmt::format(" launches={} timed_launches={} resets={} vsyncs={}", state.launches.load(),
                        state.timed_launches.load(), state.resets.load(), state.vsyncs);
        if (!state.failing_call.empty()) {
            calls += fmt::format(" failed={:d}", state.has_failed);
            for (const auto& [name, count] : state.calls) calls += fmt::format(" {}={}", name, count);
        }
        fmt::print(stderr, "sharing layer: api={} acquires={} releases={} host_reads={} hooks={}{}\n",
                   state.api, state.acquires, state.releases, state.host_bytes.load(),
                   state.hooked ? "on" : "off", calls);
    });
}

}  // namespace
}  // namespace sharing_layer

cl_int clGetLayerInfo(cl_layer_info name, size_t capacity, void* value, size_t* size) {
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return sharing_layer::InfoReply{capacity, value, size}.with<cl_layer_api_version>(
        CL_LAYER_API_VERSION_100);
}

cl_int clInitLayer(cl_uint driver_entries, const cl_icd_dispatch* driver_table, cl_uint* layer_entries,
                   const cl_icd_dispatch** layer_table) {
    using namespace sharing_layer;
    // The loader's dispatch table may be shorter or longer than the one in our headers.
    *layer_entries = std::min<cl_uint>(driver_entries, sizeof(Table) / sizeof(void*));
    std::memcpy(&layer().driver, driver_table, *layer_entries * sizeof(void*));

    Table& table = layer().overrides = layer().driver;
    override_devices(table);
    override_contexts(table);
    override_memory(table);
    override_handover(table);
    override_commands(table);
    if (layer().modes.whole_writes) write_only_whole_buffers(table);
    add_gpu_behaviour(table);
    add_spoiling(table);
    add_census(layer().counted = table);
    add_failures(layer().faulty = layer().counted);
    *layer_table = &layer().faulty;
    return CL_SUCCESS;
}
