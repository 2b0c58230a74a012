#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Returns the source in a form that cannot make the driver read a file. The includes that cleave allows have
/// already been expanded, so any remaining include becomes an #error, however it is spelled. Inline assembly
/// becomes an error too.
std::string sealed(std::string_view source);

}  // namespace cleave
