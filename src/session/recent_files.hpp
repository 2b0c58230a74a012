#pragma once

#include <filesystem>
#include <string>

#include "core/strings.hpp"

namespace cleave {

/// The files that were opened last, in any window. If the folder cannot be used, the list lasts only for this
/// run, but nothing throws.
class RecentFiles {
public:
    explicit RecentFiles(const std::filesystem::path& folder);

    /// Returns absolute paths, the latest first.
    const Strings& paths() const { return paths_; }
    /// Puts a file first. Anything that is not a file is ignored.
    void add(const std::string& path);

private:
    void read();

    std::filesystem::path record_;
    Strings paths_;
};

}  // namespace cleave
