#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "session/code/source_file.hpp"

namespace cleave {

/// Texts that are read in place of files, by the keys that `source_key` gives.
using SourceTexts = std::map<std::string, std::string>;

/// Returns a string that is the same for every way of naming one file, whether or not it exists.
std::string source_key(const std::string& path);

/// The files that are open in the editor. All of a window's documents share them, because several chains may
/// use one file. Use it from one thread. A file keeps its address until it is closed.
class SourceFiles {
public:
    /// Returns the file, and reads it first if it is not open yet. Throws if it cannot be read.
    SourceFile& open(const std::string& path, const Catalogue& catalogue);
    /// Returns the file if it is open, and otherwise null.
    SourceFile* find(const std::string& path);
    /// Opens a file that is not on disk. Chains can use it at once. Throws if the path is taken.
    SourceFile& create(const std::string& path, const std::string& text);
    /// Gives an open file a new path, as SourceFile::move_to does. A file that is open at that path is
    /// closed, but this throws if it has edits.
    void move(SourceFile& file, const std::string& path);
    void close(const SourceFile& file);

    /// Returns `wanted`, with a number added if that is on disk or open here.
    std::string unused_path(const std::string& wanted);

    /// Opens a draft from an earlier run. Throws if the file has other edits now.
    void restore(const Draft& draft);

    /// Lets each file follow its changes on disk, and returns whether there were any.
    bool follow_disk();

    std::map<std::string, SourceFile>& by_key() { return files_; }
    const std::map<std::string, SourceFile>& by_key() const { return files_; }

    /// Returns a number that changes with every edit, and with `running_revision`.
    std::uint64_t revision() const;
    /// Returns a number that increases whenever chains must read their files again.
    std::uint64_t running_revision() const { return running_revision_; }
    /// Call this after changing which text of a file runs.
    void note_running_change() { ++running_revision_; }

private:
    std::map<std::string, SourceFile> files_;
    std::uint64_t running_revision_ = 0;
};

}  // namespace cleave
