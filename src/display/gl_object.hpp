#pragma once

#include <glad/gl.h>

#include <utility>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// Owns one GL name. Its context must be current when it is destroyed.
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

/// A picture as a complete RGBA8 texture of one level, as sharing requires; or as several, if it is larger
/// than GL allows. Its first row is the picture's top.
class Texture {
public:
    struct Piece {
        GlObject object;
        Rect part;
    };

    /// Throws if GL has no memory for it. One for software GL has the window's own order of channels,
    /// and looks at what it is given, since an opaque picture can then be shown twenty times faster.
    explicit Texture(Size size, bool for_software_gl = false);

    const std::vector<Piece>& pieces() const { return pieces_; }
    Size size() const { return size_; }
    bool is_known_opaque() const { return is_known_opaque_; }

    /// From rows that start `pitch` pixels apart, in memory or at an offset into the bound unpack buffer.
    void upload(const void* pixels, int pitch);
    Image download() const;

    /// Whether every pixel is. It reads only as far as the first that is not.
    bool is_transparent() const;

private:
    std::vector<Piece> pieces_;
    Size size_;
    bool for_software_gl_, is_known_opaque_ = false;
};

/// What has been drawn but not yet swapped to the screen, top row first and opaque.
Image read_back_buffer(Size size);

}  // namespace cleave
