#pragma once

#include <map>
#include <string>
#include <string_view>

// IPTC's captions and credits, and the block of Photoshop's resources in which they usually travel.
namespace cleave {

struct KeptIptc {
    std::string datasets;               ///< empty if nothing is left
    std::map<int, std::string> values;  ///< by their numbers in the application record
};

/// Places and previews are left out unless `keeps_location`.
KeptIptc keep_of_iptc(std::string_view datasets, bool keeps_location);

enum class PhotoshopResource { Resolution = 1005, Iptc = 1028, Profile = 1039, Exif = 1058, Xmp = 1060 };

/// Empty if the block has none.
std::string_view photoshop_resource(std::string_view block, PhotoshopResource wanted);

/// A block that holds only these datasets.
std::string photoshop_block(std::string_view datasets);

}  // namespace cleave
