#include "session/code/chain_files.hpp"

#include <algorithm>
#include <cstdlib>

#include "platform/file_system.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

bool is_in_library(const std::string& path) {
    return path.starts_with(fmt::format("{}kernels/", built_in_prefix));
}

void add_once(std::vector<ChainFile>& files, const std::string& path, bool is_nested = false) {
    const bool is_read_only = is_nested && path.starts_with(built_in_prefix);
    const auto known = std::ranges::find(files, path, &ChainFile::path);
    if (known != files.end()) {
        known->is_read_only = known->is_read_only && is_read_only;
    } else if (std::string key = source_key(path); std::ranges::count(files, key, &ChainFile::key) == 0) {
        files.push_back({path, std::move(key), is_read_only});
    }
}

void add_kernels(std::vector<ChainFile>& files, const Chain& chain, bool is_nested) {
    for (const StageUse& use : chain.stages) {
        if (use.stage->chain)
            add_kernels(files, *use.stage->chain, true);
        else
            add_once(files, use.stage->path, is_nested);
    }
}

/// Adds the headers of a demo's or a lesson's kernels. The document knows only of the user's own.
void add_built_in_headers(std::vector<ChainFile>& files, const Catalogue& catalogue) {
    for (const ChainFile& kernel : std::vector(files)) {
        if (!kernel.path.starts_with(built_in_prefix) || is_in_library(kernel.path)) continue;
        expand_includes(kernel.path, [&](const std::string& path) {
            if (!is_in_library(path)) add_once(files, path, kernel.is_read_only);
            return catalogue.read(path);
        });
    }
}

}  // namespace

std::vector<ChainFile> files_of(const Workspace& workspace, const Catalogue& catalogue) {
    const Document& document = workspace.document();
    std::vector<ChainFile> files;
    if (document.has_opened()) add_kernels(files, document.chain(), false);
    add_built_in_headers(files, catalogue);
    // A kernel that is not in the chain was removed from it, unless a mistake keeps it out.
    for (const auto& [key, path] : document.files())
        if (suffix_of(path) != ".cl" || document.error() ||
            std::ranges::any_of(document.chain().stages, [&](const StageUse& use) {
                return use.stage->file &&
                       use.stage->file->request.source.find(line_directive(1, path)) != std::string::npos;
            }))
            add_once(files, path);
    for (const auto& [key, file] : workspace.open_files().by_key())
        if (file.is_modified()) add_once(files, file.path());
    return files;
}

fs::path folder_for_new_files(const std::string& pipeline) {
    const bool is_file = fs::path(pipeline).has_extension();
    fs::path beside = is_file ? fs::path(pipeline).parent_path() : fs::path();
    const char* home = std::getenv("HOME");
    return may_write(beside.empty() ? "." : beside) || home == nullptr ? beside : home;
}

void make_own_copy(SourceFile& built_in, Workspace& workspace, const Catalogue& catalogue) {
    SourceFiles& files = workspace.open_files();
    const Document& document = workspace.document();
    const fs::path folder = folder_for_new_files(document.pipeline());
    const std::string& original = built_in.path();
    std::map<std::string, std::string> copies;
    if (is_in_library(original)) {
        copies[original] = files.unused_path((folder / ("my_" + built_in.name())).generic_string());
    } else {
        const fs::path own_folder =
            files.unused_path((folder / ("my_" + document.chain().name)).generic_string());
        for (const ChainFile& file : files_of(workspace, catalogue))
            if (const fs::path path = file.path; path.parent_path() == fs::path(original).parent_path())
                copies[file.path] = (own_folder / path.filename()).generic_string();
    }
    for (const auto& [from, to] : copies) files.move(files.open(from, catalogue), to);
    workspace.with_document([&](Document& edited) {
        for (const auto& [from, to] : copies) edited.use_file(from, to);
    });
}

void discard_own_copy(SourceFile& copy, Workspace& workspace, const Catalogue& catalogue) {
    SourceFiles& files = workspace.open_files();
    copy.editor().set_text(catalogue.read(copy.original()));
    std::vector<const SourceFile*> copies;
    for (const auto& [key, file] : files.by_key()) {
        const bool is_beside = fs::path(file.path()).parent_path() == fs::path(copy.path()).parent_path();
        if (&file != &copy && (is_in_library(copy.original()) || !is_beside)) continue;
        if (file.original().empty() || file.editor().text() != catalogue.read(file.original())) return;
        copies.push_back(&file);
    }
    workspace.with_document([&](Document& document) {
        for (const SourceFile* file : copies) document.use_file(file->path(), file->original());
        for (const SourceFile* file : copies) files.close(*file);
    });
}

}  // namespace cleave
