#pragma once

#include <set>
#include <string>

#include "engine/request.hpp"
#include "session/document.hpp"

namespace cleave {

/// What the front end finds in a chain's files.
struct CodeCheck {
    Diagnostics diagnostics;      ///< the errors come first
    std::set<std::string> files;  ///< the files that were read, by their `source_key`
};

/// Reads a preview of a document, and checks it as it would run in place of the request's chain. It needs no
/// device, and any thread may call it. The parser remembers the code, so running it afterwards parses
/// nothing.
CodeCheck check_code(Document preview, Request request, const Catalogue& catalogue);

}  // namespace cleave
