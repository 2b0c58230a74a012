#pragma once

#include "platform/user_identity.hpp"

// A report is pasted in public, and drivers' messages name files of their own.
namespace cleave::doctor {

/// With "<path>" for each absolute path.
std::string without_paths(const std::string& text);

/// The same, and with "<user>" and "<host>" for those names.
std::string without_identity(std::string text, const UserIdentity& identity);

}  // namespace cleave::doctor
