#pragma once

// An OpenCL loader layer that gives any driver cl_khr_gl_sharing, by copying, and ends the process at
// the first use that some real driver would get wrong. It proves call order, not speed or a driver's sync.

#include "gl_context.hpp"
#include "ledger.hpp"
#include "modes.hpp"
#include "shared_image.hpp"
#include "violation.hpp"

#include <CL/cl_icd.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>

namespace sharing_layer {

using Table = cl_icd_dispatch;

/// A kernel argument that the layer must look at again when the kernel is launched.
struct WatchedArgument {
    cl_mem memory = nullptr;
    std::optional<std::weak_ptr<SharedImage>> shared;  ///< expires with the image, whose address may recur
};

/// One GL context's way to the monitor.
struct Swaps {
    int interval = 0;
    std::chrono::steady_clock::time_point shown_at;  ///< the latest swap's picture
};

/// It has its own mutex, since the driver's threads use it.
struct Watchdog {
    std::mutex mutex;
    std::set<cl_command_queue> reset_queues;
    std::map<cl_event, std::chrono::steady_clock::time_point> running_since;
};

struct Layer {
    // Fixed once the layer is loaded.
    Table driver{};
    Table below_gpu{};  ///< the imitated driver, without what gpu.cpp adds
    Table unspoilt{};   ///< the same, without what spoiling.cpp adds
    Table overrides{};  ///< the imitated driver
    Table counted{};    ///< the same, with the census on top
    Table faulty{};     ///< and with the failures on top of that
    Modes modes = modes_from_environment();

    std::string failing_call = failing_call_from_environment();

    std::atomic<bool> hooked = false;
    std::atomic<std::size_t> host_bytes = 0;
    std::atomic<std::size_t> launches = 0, timed_launches = 0, resets = 0;
    Watchdog watchdog;

    /// Guards all that follows. Never held while waiting for the device.
    std::mutex mutex;
    Ledger<cl_context, GlContext> sharing_contexts;
    Ledger<cl_mem, std::shared_ptr<SharedImage>> shared_images;
    Ledger<cl_mem> unallocatable_buffers;
    Ledger<cl_mem, std::size_t> buffer_bytes;
    Ledger<cl_event> events;
    Ledger<void*, std::string_view> objects;  ///< all other OpenCL objects, with the calls that made them
    std::ptrdiff_t gl_objects = 0;
    std::map<std::string_view, std::size_t> calls;
    std::set<cl_command_queue> queues, lost_queues;
    bool has_failed = false;
    std::map<cl_kernel, std::map<cl_uint, WatchedArgument>> arguments;
    std::map<void*, std::set<GLuint>> touched_since_glfinish;  ///< by GL context
    std::string_view api = "none";                             ///< of the latest sharing context
    std::map<void*, Swaps> swaps;                              ///< by GL context
    std::size_t vsyncs = 0;
    std::size_t acquires = 0;
    std::size_t releases = 0;
};

/// The one piece of process-wide state: a layer's entry points carry no pointer of their own.
Layer& layer();

inline const Table& driver() {
    return layer().driver;
}

/// Runs `action` on the layer with its mutex held.
template <typename Action>
auto locked(Action action) {
    const std::scoped_lock lock(layer().mutex);
    return action(layer());
}

/// The last three arguments of every clGet*Info call.
struct InfoReply {
    std::size_t capacity;
    void* value;
    std::size_t* size;

    cl_int with_bytes(const void* bytes, std::size_t count) const {
        if (value && capacity < count) return CL_INVALID_VALUE;
        if (value) std::memcpy(value, bytes, count);
        if (size) *size = count;
        return CL_SUCCESS;
    }

    template <typename Value>
    cl_int with(const Value& answer) const {
        return with_bytes(&answer, sizeof(Value));
    }
};

/// The result of a call that creates nothing.
inline std::nullptr_t null_with(cl_int status, cl_int* status_out) {
    if (status_out) *status_out = status;
    return nullptr;
}

inline std::size_t product(const std::size_t* sizes, std::size_t count) {
    return std::accumulate(sizes, sizes + count, std::size_t{1}, std::multiplies{});
}

bool is_imitated_gpu(cl_device_id device);

/// Sleeps until the current GL context's last swap has reached the imitated monitor, if there is one.
void wait_for_monitor(bool touches_back_buffer);

/// The type that the driver knows its device by.
cl_device_type driver_device_type(cl_device_type requested);

/// Points the executable's GLAD at the layer, if it exports GLAD and this thread has a GL context.
/// Called again and again, since reloading GLAD undoes it.
void hook_glad();

void override_devices(Table& table);
void override_contexts(Table& table);
void override_memory(Table& table);
void override_handover(Table& table);
void override_commands(Table& table);
void write_only_whole_buffers(Table& table);

/// Each of these is given a whole table, and wraps some of its calls.
void add_gpu_behaviour(Table& table);
void add_spoiling(Table& table);
void add_census(Table& table);
void add_failures(Table& table);

/// Appends the counts of live objects to the file in CLEAVE_LAYER_CENSUS, if there is one.
void record_census(const Layer& state);

}  // namespace sharing_layer
