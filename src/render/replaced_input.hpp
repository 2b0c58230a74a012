#pragma once

#include "engine/request.hpp"

namespace cleave {

/// A file that the request reads, and that one of those names stands for, by any spelling or link: an input,
/// one of its numbered frames, a kernel or a colour table.
std::optional<std::string> replaced_input(const Strings& outputs, const Request& request);

}  // namespace cleave
