#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace cleave {

/// Returns a file's text, or throws an Error that names it. This layer reads nothing itself.
using ReadText = std::function<std::string(const std::string& path)>;

/// Paths that start with this are the program's own, as in "cleave:kernels/stages/cubic.cl".
inline constexpr std::string_view built_in_prefix = "cleave:";

/// `name`, as seen from the folder that holds `file`.
std::string path_beside(const std::string& file, std::string_view name);

/// The end of a file's name from its last dot, in lower case; empty if it has none.
std::string suffix_of(const std::string& path);

/// Whether its name is that of a header or a kernel. No other file may be included.
bool is_source_file(const std::string& path);

/// A file's OpenCL C with every #include replaced, since drivers' caches miss changes to headers, and
/// with #line directives, so that errors name the right place. "name" is found beside the including
/// file, and <name> among the built-in stages. Throws if a user's file is past the limits.
std::string expand_includes(const std::string& path, const ReadText& read);

}  // namespace cleave
