// Implements the handover of textures between GL and CL: acquire, release, and the waits that complete a
// release.

#include "layer.hpp"

#include <span>

namespace sharing_layer {
namespace {

SharedImage& shared_image(Layer& state, cl_mem memory) {
    const auto* shared = state.shared_images.find(memory);
    if (!shared) violation("acquire or release of memory that is not a shared image");
    return **shared;
}

void acquire(Layer& state, SharedImage& shared, cl_command_queue queue) {
    if (state.modes.drop_acquire) return;
    if (state.touched_since_glfinish[shared.gl().handle].contains(shared.texture())) {
        violation("texture {} is acquired with no glFinish since GL last touched it", shared.texture());
    }
    shared.acquire(queue);
    if (++state.acquires % 50 == 0) record_census(state);
}

void release(Layer& state, SharedImage& shared, cl_command_queue queue) {
    if (state.modes.drop_release) return;
    shared.release(queue);
    ++state.releases;
}

/// Enqueues an acquire or a release. The transfers that `hand_over` enqueues run after the wait list. A
/// marker follows them, and its event is the one that the application gets.
template <auto hand_over>
cl_int enqueue_handover(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                        const cl_event* wait_list, cl_event* event_out) {
    hook_glad();
    if (const cl_int status = driver().clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, nullptr)) {
        return status;
    }
    return locked([&](Layer& state) {
        for (cl_mem memory : std::span(memories, count)) hand_over(state, shared_image(state, memory), queue);
        cl_event marker = nullptr;
        if (const cl_int status = driver().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker))
            return status;
        OwnedEvent event(marker);
        for (cl_mem memory : std::span(memories, count))
            shared_image(state, memory).set_handover_event(marker);
        if (event_out) {
            *event_out = event.release();
            state.events.add(marker);
        }
        return CL_SUCCESS;
    });
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
    if (const cl_int status = driver().clWaitForEvents(count, events)) return status;
    locked([&](Layer& state) {
        for (cl_event event : std::span(events, count)) {
            state.shared_images.for_each([&](const auto& shared) { shared->waited_on(event); });
        }
    });
    return CL_SUCCESS;
}

cl_int finish(cl_command_queue queue) {
    if (layer().modes.early_finish) return driver().clFlush(queue);
    if (const cl_int status = driver().clFinish(queue)) return status;
    locked([&](Layer& state) {
        state.shared_images.for_each([&](const auto& shared) { shared->finished(queue); });
    });
    return CL_SUCCESS;
}

cl_event create_event_from_gl_sync(cl_context, cl_GLsync, cl_int* status) {
    if (!layer().modes.null_gl_sync) violation("clCreateEventFromGLsyncKHR without cl_khr_gl_event");
    return null_with(CL_SUCCESS, status);
}

}  // namespace

void override_handover(Table& table) {
    table.clEnqueueAcquireGLObjects = enqueue_handover<acquire>;
    table.clEnqueueReleaseGLObjects = enqueue_handover<release>;
    table.clWaitForEvents = wait_for_events;
    table.clFinish = finish;
    table.clCreateEventFromGLsyncKHR = create_event_from_gl_sync;
}

}  // namespace sharing_layer
