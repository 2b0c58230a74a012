#pragma once

#include <vector>

#include "media/metadata/attachments.hpp"
#include "media/metadata/kept_metadata.hpp"

// A JPEG's segments for metadata.
namespace cleave {

struct JpegSegment {
    static constexpr int app1 = 0xe1, app2 = 0xe2, app13 = 0xed, comment = 0xfe;

    int marker;
    std::string data;
};

Attachments jpeg_attachments(const std::vector<JpegSegment>& segments);

/// A segment holds 64 KiB. EXIF that is larger loses its largest values, and other metadata is left out.
std::vector<JpegSegment> jpeg_segments(KeptMetadata metadata);

}  // namespace cleave
