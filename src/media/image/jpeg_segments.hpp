#pragma once

#include <vector>

#include "media/metadata/attachments.hpp"
#include "media/metadata/kept_metadata.hpp"

// One metadata segment of a JPEG file.
namespace cleave {

struct JpegSegment {
    static constexpr int app1 = 0xe1, app2 = 0xe2, app13 = 0xed, comment = 0xfe;

    int marker;
    std::string data;
};

Attachments jpeg_attachments(const std::vector<JpegSegment>& segments);

/// Returns the segments to write. A segment holds at most 64 KiB. Larger EXIF data loses its largest values,
/// and other metadata that is too large is left out.
std::vector<JpegSegment> jpeg_segments(KeptMetadata metadata);

}  // namespace cleave
