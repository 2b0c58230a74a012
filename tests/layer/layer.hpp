// Declares an OpenCL loader layer that adds cl_khr_gl_sharing to any driver, by copying pixels. The layer
// ends the process at the first use that would go wrong on some real driver. It checks the order of calls,
// but says nothing about speed or about a real driver's synchronisation.

#pragma once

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
using Sizes = const std::size_t*;

/// A WatchedArgument is a kernel argument that the layer must check again when the kernel is launched.
struct WatchedArgument {
    cl_mem memory = nullptr;
    /// This pointer expires with the image, so a new image at the same address is not mistaken for it.
    std::optional<std::weak_ptr<SharedImage>> shared;
};

/// Swaps tracks one GL context's buffer swaps on the imitated monitor.
struct Swaps {
    int interval = 0;
    /// The picture from the latest swap reaches the monitor at this time.
    std::chrono::steady_clock::time_point shown_at;
};

/// Watchdog holds the state of the imitated GPU watchdog. It has its own mutex, because the driver's threads
/// use it.
struct Watchdog {
    std::mutex mutex;
    std::set<cl_command_queue> reset_queues;
    std::map<cl_event, std::chrono::steady_clock::time_point> running_since;
};

/// Layer holds all of the layer's state.
struct Layer {
    // These members do not change once the layer is loaded. Each table wraps the one before it.
    Table driver{};
    Table below_gpu{};  ///< This is the imitated driver, without what gpu.cpp adds.
    Table unspoilt{};   ///< This adds gpu.cpp, but not yet spoiling.cpp.
    Table overrides{};  ///< This is the complete imitated driver.
    Table counted{};    ///< This adds the counting of objects in census.cpp.
    Table faulty{};     ///< This adds failures.cpp, and is the table that the application calls.
    Modes modes = modes_from_environment();

    std::string failing_call = failing_call_from_environment();

    std::atomic<bool> hooked = false;
    std::atomic<std::size_t> host_bytes = 0;
    std::atomic<std::size_t> launches = 0, timed_launches = 0, resets = 0;
    Watchdog watchdog;

    /// This mutex guards all the members below. It is never held while waiting for the device.
    std::mutex mutex;
    Ledger<cl_context, GlContext> sharing_contexts;
    Ledger<cl_mem, std::shared_ptr<SharedImage>> shared_images;
    Ledger<cl_mem> unallocatable_buffers;
    Ledger<cl_mem, std::size_t> buffer_bytes;
    Ledger<cl_event> events;
    /// This lists all other OpenCL objects, each with the name of the call that created it.
    Ledger<void*, std::string_view> objects;
    std::ptrdiff_t gl_objects = 0;
    std::map<std::string_view, std::size_t> calls;
    std::set<cl_command_queue> queues, lost_queues;
    bool has_failed = false;
    std::map<cl_kernel, std::map<cl_uint, WatchedArgument>> arguments;
    std::map<void*, std::set<GLuint>> touched_since_glfinish;  ///< The key is a GL context.
    /// This is the GL API of the latest sharing context.
    std::string_view api = "none";
    std::map<void*, Swaps> swaps;  ///< The key is a GL context.
    std::size_t vsyncs = 0;
    std::size_t acquires = 0;
    std::size_t releases = 0;
};

/// Returns the layer's state. It has to be global, because OpenCL passes no user pointer to a layer's
/// functions.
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

/// An InfoReply holds the last three arguments of a clGet*Info call, and writes the answer through them.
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

/// Sets the status and returns null, as an OpenCL call does when it creates no object.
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

/// Translates a requested device type into the type that the real driver gives its device.
cl_device_type driver_device_type(cl_device_type requested);

/// Points the executable's GLAD functions at the layer, if the executable exports them and this thread has a
/// GL context. The layer calls this repeatedly, because reloading GLAD undoes it.
void hook_glad();

void override_devices(Table& table);
void override_contexts(Table& table);
void override_memory(Table& table);
void override_handover(Table& table);
void override_commands(Table& table);
void write_only_whole_buffers(Table& table);

/// Each of these functions takes a complete table, and wraps some of its calls.
void add_gpu_behaviour(Table& table);
void add_spoiling(Table& table);
void add_census(Table& table);
void add_failures(Table& table);

/// Appends the counts of live objects to the file in CLEAVE_LAYER_CENSUS, if there is one.
void record_census(const Layer& state);

}  // namespace sharing_layer
