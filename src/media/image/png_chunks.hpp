#pragma once

#include <vector>

#include "media/metadata/attachments.hpp"
#include "media/metadata/kept_metadata.hpp"

// A PNG's chunks for colour and metadata. libpng would give those that follow the pixels only after decoding
// them, and refuses to write some profiles that are in wide use.
namespace cleave {

Attachments png_attachments(std::string_view file);

struct PngChunk {
    const char* name;
    std::string data;
};

std::vector<PngChunk> png_chunks(const KeptMetadata& metadata, std::string_view profile);

}  // namespace cleave
