#pragma once

#include <glad/gl.h>

#include <utility>

#include "core/image.hpp"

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

/// A complete RGBA8 texture of one level, as sharing requires. Its first row is the picture's top.
class Texture {
public:
    /// Throws if GL cannot make one that large.
    explicit Texture(Size size);

    GLuint name() const { return object_.name(); }
    Size size() const { return size_; }

    /// From rows that start `pitch` pixels apart, in memory or at an offset into the bound unpack buffer.
    void upload(const void* pixels, int pitch) const;
    Image download() const;

    /// Whether every pixel is. It reads only as far as the first that is not.
    bool is_transparent() const;

private:
    GlObject object_;
    Size size_;
};

/// What has been drawn but not yet swapped to the screen, top row first and opaque.
Image read_back_buffer(Size size);

}  // namespace cleave
