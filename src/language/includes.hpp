#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace cleave {

/// Returns a file's text, or throws an Error that names the file. This library does no file access itself.
using ReadText = std::function<std::string(const std::string& path)>;

/// Marks the path of a built-in file, as in "cleave:kernels/stages/cubic.cl".
inline constexpr std::string_view built_in_prefix = "cleave:";

/// Returns the path of `name`, taken as relative to the folder that contains `file`.
std::string path_beside(const std::string& file, std::string_view name);

/// Returns the file's extension in lower case, including the dot. It is empty if the name has no dot.
std::string suffix_of(const std::string& path);

/// Returns whether the file has the extension of a header or a kernel. No other file may be included.
bool is_source_file(const std::string& path);

/// Returns a `#line` directive, including its newline.
std::string line_directive(int line, std::string_view file);

/// Returns a file's OpenCL C with every #include expanded, because drivers' caches miss changes to headers.
/// #line directives are added so that errors point to the right place. "name" is looked up beside the
/// including file, and <name> among the built-in stages. Throws if they exceed the limits on size and
/// nesting.
std::string expand_includes(const std::string& path, const ReadText& read);

}  // namespace cleave
