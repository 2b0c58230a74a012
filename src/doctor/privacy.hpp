#pragma once

#include <string>

#include "platform/user_identity.hpp"

// These functions remove personal details from a report. Users paste reports in public, and drivers' messages
// may name the user's files.
namespace cleave::doctor {

/// Returns the text with each absolute path replaced by "<path>".
std::string without_paths(const std::string& text);

/// Returns the text without paths, and with the user's and the host's names replaced by "<user>" and
/// "<host>".
std::string without_identity(std::string text, const UserIdentity& identity);

}  // namespace cleave::doctor
