#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace cleave {

/// Parses as much of the text as is valid XML, which may be nothing. Throws an Error if it is nested too
/// deeply.
pugi::xml_document parse_xml(std::string_view text);

}  // namespace cleave
