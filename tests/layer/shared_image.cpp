// Copies pixels between a GL texture and its CL image, and checks which side may use them.

#include "shared_image.hpp"

#include "layer.hpp"

#include <array>

namespace sharing_layer {
namespace {

struct Format {
    cl_image_format cl;
    PixelLayout gl;
};

/// Returns the CL and GL formats of a texture. Only the formats that every driver can share are accepted.
Format listed_format(GLint internal_format) {
    switch (internal_format) {
        case GL_RGBA8:
            if (layer().modes.bgra) return {{CL_BGRA, CL_UNORM_INT8}, {GL_BGRA, GL_UNSIGNED_BYTE}};
            return {{CL_RGBA, CL_UNORM_INT8}, {GL_RGBA, GL_UNSIGNED_BYTE}};
        case GL_RGBA16F: return {{CL_RGBA, CL_HALF_FLOAT}, {GL_RGBA, GL_HALF_FLOAT}};
        case GL_RGBA32F: return {{CL_RGBA, CL_FLOAT}, {GL_RGBA, GL_FLOAT}};
        default:
            violation("unlisted texture format {:#x}: use GL_RGBA8, GL_RGBA16F or GL_RGBA32F",
                      internal_format);
    }
}

/// Enqueues clEnqueueReadImage or clEnqueueWriteImage over a whole image.
template <typename Transfer>
void enqueue_whole(Transfer transfer, cl_command_queue queue, cl_mem image, TextureShape shape,
                   void* pixels) {
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{static_cast<std::size_t>(shape.width),
                                            static_cast<std::size_t>(shape.height), 1};
    const cl_int status =
        transfer(queue, image, CL_FALSE, origin.data(), region.data(), 0, 0, pixels, 0, nullptr, nullptr);
    if (status != CL_SUCCESS) violation("the queue cannot use the shared image (error {})", status);
}

void poison(GLuint texture, TextureShape shape) {
    constexpr GLuint magenta = 0xff00ffff;
    const std::vector<GLuint> pixels(shape.area(), magenta);
    upload(texture, shape, {GL_RGBA, GL_UNSIGNED_INT_8_8_8_8}, pixels.data());
}

}  // namespace

void ReleaseEvent::operator()(cl_event event) const {
    driver().clReleaseEvent(event);
}

SharedImage::SharedImage(cl_context context, cl_mem_flags flags, const GlContext& gl, GLuint texture)
    : gl_(gl), texture_(texture), shape_(complete_shape(texture)) {
    const Format format = listed_format(shape_.internal_format);
    layout_ = format.gl;
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = shape_.width;
    description.image_height = shape_.height;
    cl_int status = CL_SUCCESS;
    image_ = driver().clCreateImage(context, flags, &format.cl, &description, nullptr, &status);
    if (!image_) violation("the device cannot hold texture {} as an image (error {})", texture, status);
}

void SharedImage::acquire(cl_command_queue queue) {
    require_unchanged("clEnqueueAcquireGLObjects");
    if (state_ == State::acquired) violation("texture {} is acquired twice", texture_);
    // If nobody waited on the last release, the image still holds the pixels and the texture is still
    // magenta, so there is nothing to copy.
    if (state_ == State::with_gl) {
        staging_ = download(texture_, shape_, layout_);
        enqueue_whole(driver().clEnqueueWriteImage, queue, image_, shape_, staging_.data());
        poison(texture_, shape_);
    }
    state_ = State::acquired;
    queue_ = queue;
}

void SharedImage::release(cl_command_queue queue) {
    require_unchanged("clEnqueueReleaseGLObjects");
    require_acquired("clEnqueueReleaseGLObjects", queue);
    enqueue_whole(driver().clEnqueueReadImage, queue, image_, shape_, staging_.data());
    state_ = State::released;
}

void SharedImage::set_handover_event(cl_event event) {
    driver().clRetainEvent(event);
    handover_event_.reset(event);
}

void SharedImage::waited_on(cl_event event) {
    if (event == handover_event_.get()) return_to_gl();
}

void SharedImage::finished(cl_command_queue queue) {
    if (queue == queue_) return_to_gl();
}

void SharedImage::return_to_gl() {
    if (state_ != State::released || !gl_.is_current() || layer().modes.drop_wait) return;
    if (!layer().modes.wrong_pixels) upload(texture_, shape_, layout_, staging_.data());
    state_ = State::with_gl;
}

void SharedImage::require_acquired(std::string_view call, cl_command_queue queue) const {
    if (state_ != State::acquired) violation("{}: texture {} is not acquired", call, texture_);
    if (queue != queue_) violation("{}: texture {} was acquired on another queue", call, texture_);
}

void SharedImage::require_with_gl(std::string_view call) const {
    if (state_ == State::acquired) violation("{}: texture {} is still acquired", call, texture_);
    if (state_ == State::released) {
        violation("{}: the GL thread has not waited on the release of texture {}", call, texture_);
    }
}

void SharedImage::require_unchanged(std::string_view call) const {
    gl_.require_current(call);
    if (complete_shape(texture_) != shape_) violation("{}: texture {} changed while shared", call, texture_);
}

}  // namespace sharing_layer
