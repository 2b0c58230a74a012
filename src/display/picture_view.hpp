#pragma once

#include <span>

#include "display/gl_object.hpp"

namespace cleave {

/// A texture, and where it goes in the framebuffer.
struct PlacedPicture {
    const Texture* texture = nullptr;  ///< null draws nothing
    Rect place;
    Rect area;               ///< outside which none of it is drawn
    bool is_smooth = false;  ///< interpolated when it is enlarged
    float strength = 1;      ///< below 1, it is dimmed and added to what is there
};

/// Draws textures into the window whose context is current when it is made.
class PictureView {
public:
    /// Colours are RGBA8, red in the low byte.
    struct Backdrop {
        std::uint32_t around, behind;  ///< the pictures' area
        float square = 0;              ///< the side of the checkerboard under transparent pixels; 0 for black
    };

    PictureView();

    /// Fills the whole framebuffer.
    void draw(std::span<const PlacedPicture> pictures, Rect area, Size framebuffer,
              const Backdrop& backdrop) const;

    /// Only the pictures, over what is there.
    void draw_over(std::span<const PlacedPicture> pictures, Size framebuffer, float square) const;

private:
    void blit(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen, Size framebuffer) const;
    void shade(const PlacedPicture& shown, const Texture::Piece& piece, Rect seen, Size framebuffer,
               float square) const;

    GlObject direct_, shrinking_, opaque_, vertices_, smooth_, reader_;
};

}  // namespace cleave
