// Declares the layer's imitation of a texture that is shared with OpenCL.

#pragma once

#include "gl_context.hpp"
#include "gl_texture.hpp"

#include <CL/cl.h>

#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sharing_layer {

/// ReleaseEvent is the deleter for OwnedEvent.
struct ReleaseEvent {
    void operator()(cl_event event) const;
};
using OwnedEvent = std::unique_ptr<std::remove_pointer_t<cl_event>, ReleaseEvent>;

/// A SharedImage pairs a GL texture with the ordinary CL image that stands in for it. It tracks which side
/// may touch the pixels:
///
///     with_gl --acquire--> acquired --release--> released --wait--> with_gl
///
/// From the acquire until the wait, the texture is filled with magenta, so that any use by GL shows. No
/// method waits for the device.
class SharedImage {
public:
    /// `gl` must be the current context. The application owns the new image.
    SharedImage(cl_context context, cl_mem_flags flags, const GlContext& gl, GLuint texture);

    cl_mem image() const { return image_; }
    GLuint texture() const { return texture_; }
    const GlContext& gl() const { return gl_; }
    bool acquired() const { return state_ == State::acquired; }

    void acquire(cl_command_queue queue);
    void release(cl_command_queue queue);

    /// Call these when the application has waited on an event or finished a queue. Only a wait on the GL
    /// thread orders GL after CL, so waits on other threads are ignored.
    void waited_on(cl_event event);
    void finished(cl_command_queue queue);

    /// Records the event that the application was given for the latest acquire or release.
    void set_handover_event(cl_event event);

    void require_acquired(std::string_view call, cl_command_queue queue) const;
    void require_with_gl(std::string_view call) const;
    void require_unchanged(std::string_view call) const;

private:
    enum class State { with_gl, acquired, released };

    void return_to_gl();

    GlContext gl_;
    GLuint texture_;
    TextureShape shape_;
    PixelLayout layout_;
    cl_mem image_ = nullptr;
    State state_ = State::with_gl;
    cl_command_queue queue_ = nullptr;
    OwnedEvent handover_event_;  ///< It is retained, so that no later event can reuse its address.
    std::vector<std::byte> staging_;
};

}  // namespace sharing_layer
