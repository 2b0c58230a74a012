#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cleave {

/// The part of an XMP packet that is still true of a filtered picture.
struct KeptXmp {
    std::string packet;                         ///< empty if nothing is left
    std::map<std::string, std::string> values;  ///< as text, by their usual names, such as "dc:creator"
};

/// Keeps only properties that it knows, so that no editor's history, preview or place slips through.
/// A packet that is over 4 MiB, or nested past the limit for XML, gives nothing.
KeptXmp keep_of_xmp(std::string_view packet, bool keeps_location);

}  // namespace cleave
