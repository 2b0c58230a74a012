#pragma once

#include <string_view>

#include "platform/files.hpp"

namespace cleave {

/// Throws if the file has a format that cleave recognises but does not read. The message names the format and
/// says how to convert it. Without this check, some of these files would be read wrongly as a table, a TIFF
/// or a video. `head` is the start of the file.
void refuse_unsupported_format(const InputFile& file, std::string_view head);

/// Like `refuse_unsupported_format`, for formats whose signature is far into the file. Call it only after no
/// other format has matched.
void refuse_by_late_signature(std::string_view head);

}  // namespace cleave
