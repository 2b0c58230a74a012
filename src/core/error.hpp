#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace cleave {

/// Bad input, a failed build or a device fault: something the user can act on. Exit status 1.
/// The message names the file or value, the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A command line that is malformed whatever the files hold. Exit status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace cleave
