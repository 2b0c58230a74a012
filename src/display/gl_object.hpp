// Declares the types that own OpenGL objects and textures.

#pragma once

#include <glad/gl.h>

#include <utility>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// A GlObject owns one OpenGL object. The object's context must be current when the GlObject is destroyed.
class GlObject {
public:
    using Destroy = void (*)(GLuint);

    GlObject() = default;
    GlObject(GLuint name, Destroy destroy) : name_(name), destroy_(destroy) {}
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~GlObject() {
        if (name_ != 0) destroy_(name_);
    }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
    Destroy destroy_ = nullptr;
};

GlObject make_gl_buffer();
GlObject make_gl_framebuffer();

/// A Texture holds a picture in OpenGL, with the top row first. It is a complete RGBA8 texture with one
/// level, as sharing with OpenCL requires. A picture that is larger than OpenGL allows is split into several
/// such textures.
class Texture {
public:
    /// A Piece is one OpenGL texture, and the part of the picture that it holds.
    struct Piece {
        GlObject object;
        Rect part;
    };

    /// Throws if OpenGL runs out of memory. With `for_software_gl`, the texture uses the window's order of
    /// channels, and `upload` checks whether the pixels are opaque. Software GL can then show an opaque
    /// picture twenty times faster.
    explicit Texture(Size size, bool for_software_gl = false);

    const std::vector<Piece>& pieces() const { return pieces_; }
    Size size() const { return size_; }
    bool is_known_opaque() const { return is_known_opaque_; }

    /// Replaces the picture with rows that start `pitch` pixels apart. `pixels` is an address in host memory,
    /// or an offset into the unpack buffer if one is bound.
    void upload(const void* pixels, int pitch);
    Image download() const;

    /// Returns whether every pixel is fully transparent. It stops reading as soon as it finds one that is
    /// not.
    bool is_transparent() const;

private:
    std::vector<Piece> pieces_;
    Size size_;
    bool for_software_gl_, is_known_opaque_ = false;
};

/// Returns what has been drawn but not yet swapped to the screen. The image is opaque, with its top row
/// first.
Image read_back_buffer(Size size);

}  // namespace cleave
