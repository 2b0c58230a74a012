#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace cleave {

/// As much of the text as is XML, which may be none of it. Throws an Error if it is nested past the limit.
pugi::xml_document parse_xml(std::string_view text);

}  // namespace cleave
