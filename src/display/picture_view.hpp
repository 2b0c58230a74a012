// Declares PictureView, which draws the pictures in a window.

#pragma once

#include <span>

#include "display/gl_object.hpp"

namespace cleave {

/// A PlacedPicture is a texture together with its position in the framebuffer.
struct PlacedPicture {
    const Texture* texture = nullptr;  ///< If this is null, nothing is drawn.
    Rect place;
    Rect area;               ///< The picture is clipped to this area.
    bool is_smooth = false;  ///< If true, the picture is interpolated when it is scaled.
    float strength = 1;      ///< Below 1, the picture is dimmed and added to what is already drawn.
};

/// A PictureView draws textures into the window whose context was current when it was created.
class PictureView {
public:
    /// A Backdrop describes the background. Its colours are RGBA8, with red in the low byte.
    struct Backdrop {
        /// These are the colours outside and inside the pictures' area.
        std::uint32_t around, behind;
        /// This is the side of a checkerboard square under transparent pixels. With 0, they are drawn over
        /// black.
        float square = 0;
    };

    PictureView();

    /// Fills the whole framebuffer with the backdrop, and draws the pictures on it.
    void draw(std::span<const PlacedPicture> pictures, Rect area, Size framebuffer,
              const Backdrop& backdrop) const;

    /// Draws only the pictures, over the framebuffer's contents.
    void draw_over(std::span<const PlacedPicture> pictures, Size framebuffer, float square) const;

private:
    void blit(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen, Size framebuffer) const;
    void draw_with_shader(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen,
                          Size framebuffer, float square) const;

    GlObject direct_program_, shrinking_program_, opaque_program_, vertices_, smooth_sampler_,
        read_framebuffer_;
};

}  // namespace cleave
