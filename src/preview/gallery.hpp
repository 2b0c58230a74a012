#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "preview/previewer.hpp"

// The gallery has a thumbnail for each built-in stage, pipeline, demo, lesson and starter. A starter's name
// is "starter:FILE", and the other names are those that Catalogue::open takes.
namespace cleave {

/// Returns every name that has a thumbnail.
Strings gallery_names(const Catalogue& catalogue);

/// Returns a scene that shows what the name stands for, as assets/gallery/samples.toml describes it. Throws
/// if the name is not built in.
Scene gallery_scene(const Catalogue& catalogue, const std::string& name);

/// A GalleryCache keeps the thumbnails in files. Each version of the program has its own. The cache is only
/// an aid, so its functions never fail.
class GalleryCache {
public:
    /// `root` is the folder for all versions.
    explicit GalleryCache(const std::filesystem::path& root);

    /// Returns null if there is no such file, or if it is damaged.
    std::shared_ptr<const Thumbnail> load(const std::string& name) const;
    void store(const std::string& name, const Thumbnail& thumbnail) const;

private:
    std::filesystem::path file_for(const std::string& name) const;
    void remove_old_versions() const;

    std::filesystem::path folder_;
};

}  // namespace cleave
