#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cleave {

/// The part of an XMP packet that is still true after the picture has been processed.
struct KeptXmp {
    std::string packet;  ///< The new packet, or empty if nothing is kept.
    /// The values as text, by standard name such as "dc:creator".
    std::map<std::string, std::string> values;
};

/// Returns the XMP that is safe to copy. Only known properties are kept, so that no editing history, preview
/// or location leaks through. Nothing is kept from a packet that is over 4 MiB or nested too deeply.
KeptXmp filter_xmp(std::string_view packet, bool keeps_location);

}  // namespace cleave
