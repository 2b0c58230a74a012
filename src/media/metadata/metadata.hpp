#pragma once

#include <map>
#include <string>

namespace cleave {

/// A picture's metadata, exactly as its file stored it. Parts that the file lacks are empty. Readers keep
/// everything, and writers drop what is private or no longer true.
struct Metadata {
    std::string exif;                         ///< Starts with the TIFF header.
    std::string xmp;                          ///< An XML packet.
    std::string iptc;                         ///< A sequence of IPTC datasets.
    std::map<std::string, std::string> text;  ///< A PNG's text chunks in UTF-8, by keyword.
};

}  // namespace cleave
