#pragma once

#include "gl_context.hpp"
#include "gl_texture.hpp"

#include <CL/cl.h>

#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sharing_layer {

struct ReleaseEvent {
    void operator()(cl_event event) const;
};
using OwnedEvent = std::unique_ptr<std::remove_pointer_t<cl_event>, ReleaseEvent>;

/// A GL texture, the plain CL image that stands in for it, and which side may touch the pixels:
///
///     with_gl --acquire--> acquired --release--> released --wait--> with_gl
///
/// The texture holds poison from the acquire to the wait. No method blocks on the device.
class SharedImage {
public:
    /// `gl` is current. The application owns the new image.
    SharedImage(cl_context context, cl_mem_flags flags, const GlContext& gl, GLuint texture);

    cl_mem image() const { return image_; }
    GLuint texture() const { return texture_; }
    const GlContext& gl() const { return gl_; }
    bool acquired() const { return state_ == State::acquired; }

    void acquire(cl_command_queue queue);
    void release(cl_command_queue queue);

    /// The application has waited on this event, or finished this queue. Only the GL thread's wait
    /// orders GL after CL, so no other thread's counts.
    void waited_on(cl_event event);
    void finished(cl_command_queue queue);

    /// The event that the application was given for the latest acquire or release.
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
    OwnedEvent handover_event_;  ///< retained, so that no later event can take its address
    std::vector<std::byte> staging_;
};

}  // namespace sharing_layer
