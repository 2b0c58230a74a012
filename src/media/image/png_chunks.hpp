#pragma once

#include <vector>

#include "media/metadata/attachments.hpp"
#include "media/metadata/kept_metadata.hpp"

// Reads and writes a PNG's colour and metadata chunks. libpng is not used for this, because it returns the
// chunks after the pixels only once it has decoded them, and it refuses to write some widely used profiles.
namespace cleave {

Attachments png_attachments(std::string_view file);

/// One chunk of a PNG file: a four-letter name and its data.
struct PngChunk {
    const char* name;
    std::string data;
};

/// Returns the chunks to write before the pixels.
std::vector<PngChunk> png_chunks(const KeptMetadata& metadata, std::string_view profile);

}  // namespace cleave
