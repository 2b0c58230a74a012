// Tracks the lifetimes of shared images, and imitates the ways in which drivers fail to allocate memory.

#include "layer.hpp"

namespace sharing_layer {
namespace {

cl_mem create_from_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                              cl_GLuint texture, cl_int* status) {
    hook_glad();
    return locked([&](Layer& state) -> cl_mem {
        const GlContext* gl = state.sharing_contexts.find(context);
        if (!gl) violation("clCreateFromGLTexture: the CL context does not share with GL");
        gl->require_current("clCreateFromGLTexture");
        if (target != GL_TEXTURE_2D || level != 0) {
            violation("clCreateFromGLTexture: only level 0 of GL_TEXTURE_2D is portable");
        }
        if (flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY && flags != CL_MEM_READ_WRITE) {
            violation("clCreateFromGLTexture: give exactly one access flag");
        }
        if (state.modes.no_images) return null_with(CL_INVALID_OPERATION, status);
        if (state.modes.texture_fails) return null_with(CL_INVALID_GL_OBJECT, status);

        const auto shared = std::make_shared<SharedImage>(context, flags, *gl, texture);
        state.shared_images.add(shared->image(), shared);
        if (status) *status = CL_SUCCESS;
        return shared->image();
    });
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
    if (layer().modes.small_memory) {
        if (size > small_memory_bytes / 4) return null_with(CL_INVALID_BUFFER_SIZE, status);
        std::size_t used = size;
        locked([&](Layer& state) { state.buffer_bytes.for_each([&](std::size_t bytes) { used += bytes; }); });
        if (used > small_memory_bytes) return null_with(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    }
    cl_mem buffer = driver().clCreateBuffer(context, flags, size, host, status);
    if (buffer) locked([&](Layer& state) { state.buffer_bytes.add(buffer, size); });
    if (buffer && layer().modes.late_alloc_failure && size >= large_buffer) {
        locked([&](Layer& state) { state.unallocatable_buffers.add(buffer); });
    }
    return buffer;
}

cl_int retain_memory(cl_mem memory) {
    locked([&](Layer& state) {
        state.shared_images.retain(memory);
        state.unallocatable_buffers.retain(memory);
        state.buffer_bytes.retain(memory);
    });
    return driver().clRetainMemObject(memory);
}

cl_int release_memory(cl_mem memory) {
    locked([&](Layer& state) {
        state.unallocatable_buffers.release(memory);
        state.buffer_bytes.release(memory);
        if (const auto shared = state.shared_images.release(memory).value_or(nullptr)) {
            shared->gl().require_alive("clReleaseMemObject");
            shared->require_with_gl("clReleaseMemObject");
            if (shared->gl().is_current()) shared->require_unchanged("clReleaseMemObject");
        }
    });
    return driver().clReleaseMemObject(memory);
}

/// Makes a call a violation. PoCL's own stubs for these calls end the process without saying why.
template <typename Result, typename... Args>
void forbid(Result (*&slot)(Args...)) {
    slot = [](Args...) -> Result {
        violation("a GL sharing call that the layer does not offer: use clCreateFromGLTexture");
    };
}

}  // namespace

void override_memory(Table& table) {
    table.clCreateFromGLTexture = create_from_gl_texture;
    table.clCreateBuffer = create_buffer;
    table.clRetainMemObject = retain_memory;
    table.clReleaseMemObject = release_memory;
    if (layer().modes.no_images) {
        table.clCreateImage = [](cl_context, cl_mem_flags, const cl_image_format*, const cl_image_desc*,
                                 void*, cl_int* status) -> cl_mem {
            return null_with(CL_INVALID_OPERATION, status);
        };
    }
    forbid(table.clCreateFromGLBuffer);
    forbid(table.clCreateFromGLRenderbuffer);
    forbid(table.clCreateFromGLTexture2D);
    forbid(table.clCreateFromGLTexture3D);
    forbid(table.clGetGLObjectInfo);
    forbid(table.clGetGLTextureInfo);
}

}  // namespace sharing_layer
