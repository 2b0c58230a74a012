#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/toml/toml_fields.hpp"
#include "language/typed/module.hpp"

namespace cleave {

/// The functions of a file that make up one stage.
struct EntryChoice {
    std::vector<std::size_t> passes;  ///< in the file's order; the last gives the result
    std::string output;  ///< the last one's argument or member that is the result, if one was named
};

/// Returns the names of a file's stages and kernels.
Strings entry_names(const typed::Module& module);

/// Returns the names by which a stage or a kernel can be read: its own, and those of the members of a struct
/// that it returns. A helper has none.
Strings result_names(const typed::Module& module, const typed::Function& function);

/// Returns the word after the "=" with which an argument's comment starts, or an empty string.
std::string stated_default(const typed::Argument& argument);

/// Finds the function or the kernel's output called `wanted`, and every function whose result it needs. If
/// `wanted` is empty, this picks the one function whose result no other function reads.
EntryChoice choose_entry(const typed::Module& module, std::string_view wanted, const toml::table& directives,
                         const std::string& path);

}  // namespace cleave
