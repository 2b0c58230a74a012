#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "session/workspace.hpp"

namespace cleave {

/// A file that the editor offers.
struct ChainFile {
    std::string path;  ///< as the chain spells it
    std::string key;   ///< its `source_key`
    /// This is true for a built-in stage of a chain within the chain, which a copy cannot replace.
    bool is_read_only = false;
};

/// Returns the kernels of the open chain in order, then its headers and chain files, and then any other file
/// that has unsaved text.
std::vector<ChainFile> files_of(const Workspace& workspace, const Catalogue& catalogue);

/// Returns where a new file goes: beside the open pipeline's file, or else in the working folder, or else in
/// the home folder if the working folder cannot be written to.
std::filesystem::path folder_for_new_files(const std::string& pipeline);

/// Turns an open built-in file into an unsaved file of the user's own, and makes the chain use that. A demo's
/// files include each other, so they are copied together into a folder.
void make_own_copy(SourceFile& built_in, Workspace& workspace, const Catalogue& catalogue);

/// Undoes `make_own_copy` for a copy that was never saved. If another file of the same demo has edits, the
/// copies stay, and this one only gets its first text back.
void discard_own_copy(SourceFile& copy, Workspace& workspace, const Catalogue& catalogue);

}  // namespace cleave
