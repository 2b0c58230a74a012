#pragma once

#include <optional>
#include <string>

#include "engine/request.hpp"

namespace cleave {

/// Returns a file that the request reads and that one of `outputs` would overwrite, under any spelling or
/// link. The file may be an input, one of its numbered frames, a kernel or a colour table.
std::optional<std::string> replaced_input(const Strings& outputs, const Request& request);

}  // namespace cleave
