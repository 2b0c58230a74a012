#pragma once

#include <map>
#include <string>
#include <string_view>

// Handles IPTC captions and credits, and the Photoshop resource block that usually contains them.
namespace cleave {

/// The IPTC data that is copied to a new file.
struct KeptIptc {
    std::string datasets;  ///< The encoded datasets, or empty if none is kept.
    /// The same values as text, by dataset number in the application record.
    std::map<int, std::string> values;
};

/// Returns the IPTC data that is safe to copy. Locations and previews are dropped unless `keeps_location` is
/// set.
KeptIptc filter_iptc(std::string_view datasets, bool keeps_location);

/// The IDs of the Photoshop resources that cleave reads.
enum class PhotoshopResource { Resolution = 1005, Iptc = 1028, Profile = 1039, Exif = 1058, Xmp = 1060 };

/// Returns one resource from a Photoshop block, or an empty view if it is absent.
std::string_view photoshop_resource(std::string_view block, PhotoshopResource wanted);

/// Returns a Photoshop block that contains only these IPTC datasets.
std::string photoshop_block(std::string_view datasets);

}  // namespace cleave
