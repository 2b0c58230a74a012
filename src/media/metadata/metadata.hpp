#pragma once

#include <map>
#include <string>

namespace cleave {

/// Who took a picture, when, and with what, as its file had it. A part that the file lacks is empty.
/// Readers keep everything, and writers leave out what is private or no longer true.
struct Metadata {
    std::string exif;                         ///< from the TIFF header on
    std::string xmp;                          ///< a packet of XML
    std::string iptc;                         ///< a run of datasets
    std::map<std::string, std::string> text;  ///< a PNG's, by keyword, in UTF-8
};

}  // namespace cleave
