#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "catalogue/cube_lut.hpp"
#include "chain/chain.hpp"
#include "core/host_function.hpp"
#include "language/toml/toml_fields.hpp"
#include "language/tuned_kernel.hpp"

namespace cleave {

/// RGBA8 entries, red in the low byte.
using ColourTable = std::vector<std::uint32_t>;

bool is_chain_file(const std::string& name);

/// What a feature outside the engine, such as the lessons, adds to a catalogue.
struct CatalogueExtension {
    std::string folder;  ///< among the built-in files; the chains in it can then be opened by name
    Strings chain_keys;  ///< further top-level keys of a chain's file
    /// Reads those keys into the chain. `read` may open the files that they name.
    std::function<void(const TomlFields&, const std::string& path, const ReadText& read, Chain&)>
        read_chain_keys;
    host::Functions host_functions;
};

/// Everything that can be run: the built-in files, and the way to users' own.
/// It does not change once made, so any thread may use it.
class Catalogue {
public:
    /// The built-in names that the program needs by itself, from assets/defaults.toml.
    struct Defaults {
        std::string pipeline, resize, bypass, stretch, restore, starter, heat, for_picture, for_grid,
            for_series, for_cube;
    };
    using Files = std::map<std::string_view, std::string_view>;

    /// Throws an Error if `path` is too far from the kernel or chain `owner` to be taken into its text.
    using RequireRelated = std::function<void(const std::string& path, const std::string& owner)>;

    /// `built_in` maps paths such as "kernels/stages/cubic.cl" to text that outlives the catalogue.
    Catalogue(Files built_in, ReadText read_user_file, RequireRelated require_related = {},
              std::vector<CatalogueExtension> extensions = {});

    /// A built-in pipeline or stage by name, a .toml chain, or a .cl file with an optional ":stage".
    Chain open(const std::string& pipeline) const;

    /// The TOML that open() reads for it; empty for a chain of one stage.
    std::string text_of(const std::string& pipeline) const;

    /// The chain that `text` would be in the file `path`. `stale` is as for parse_chain.
    Chain parse(std::string_view text, const std::string& path, Strings* stale = nullptr) const;

    /// Whether open() would take this for one of those, and not for a picture or a mistake.
    bool knows(const std::string& pipeline) const;

    /// A built-in stage by name, or a .cl file as seen from the file `from`.
    std::shared_ptr<const Stage> stage(const std::string& reference, const std::string& from = {}) const;

    /// Returns `stage` as a function, for edits that add a stage. It borrows the catalogue.
    FindStage stage_finder() const {
        return [this](const std::string& reference) { return stage(reference); };
    }

    /// The text of a file to begin from, ".cl" or ".toml": a starter, or a built-in stage or pipeline.
    /// An empty name gives the usual starter.
    std::string starter(const std::string& name, const std::string& extension) const;

    /// A built-in file, or a user's.
    std::string read(const std::string& path) const { return reader()(path); }

    /// The files that go with a demo or a lesson, by their names. Nothing for any other pipeline.
    Files companions_of(const std::string& pipeline) const;

    /// The same catalogue, with another way to users' files.
    Catalogue reading_with(ReadText read_user_file) const;

    /// A file of kernels/engine, with its includes expanded.
    std::string engine_source(std::string_view name) const;
    std::string source_of(const TunedKernel& tuned) const;

    /// The file as it is now; "none" has neither part. It is parsed again only when it has changed.
    std::shared_ptr<const CubeLut> cube(const std::string& path) const;

    /// With the demos, and without the lessons.
    const Strings& pipeline_names() const { return pipeline_names_; }
    const Strings& demo_names() const { return demo_names_; }
    /// Returns the chains in an extension's folder, in the order of their paths.
    const Strings& chains_in(const std::string& folder) const { return extension_chains_.at(folder); }
    /// Returns every name that `open` takes.
    Strings all_names() const;
    const Strings& stage_names() const { return stage_names_; }
    const std::vector<TunedKernel>& tuned_kernels() const { return tuned_kernels_; }
    const ColourTable& table(const std::string& name) const { return tables_.at(name); }
    /// Throws if no extension has given a function of that name.
    host::Function host_function(const std::string& name) const;
    const Defaults& defaults() const { return defaults_; }

private:
    ReadText reader() const;
    ReadText reader_for(const std::string& owner) const;
    Strings add_chains_in(const std::string& folder);
    Strings stems_in(std::string_view folder, std::string_view extension) const;
    std::optional<std::string> chain_path(const std::string& pipeline) const;

    Files built_in_;
    ReadText read_user_file_;
    RequireRelated require_related_;
    std::vector<CatalogueExtension> extensions_;
    std::map<std::string, Strings> extension_chains_;  // by folder
    Strings pipeline_names_, demo_names_, stage_names_, table_names_;
    std::map<std::string, std::string> chain_paths_;  // by name
    std::map<std::string, ColourTable> tables_;
    std::vector<TunedKernel> tuned_kernels_;
    Defaults defaults_;

    struct ParsedCubes {
        std::mutex mutex;
        using Key = HashKey<CubeLut>;
        std::map<Key, std::shared_ptr<const CubeLut>> by_hash;
    };
    std::shared_ptr<ParsedCubes> cubes_ = std::make_shared<ParsedCubes>();
};

}  // namespace cleave
