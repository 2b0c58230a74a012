#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalogue/cube_lut.hpp"
#include "chain/chain.hpp"
#include "core/host_function.hpp"
#include "language/toml/toml_fields.hpp"
#include "language/tuned_kernel.hpp"

namespace cleave {

/// A colour table of RGBA8 entries, with red in the low byte.
using ColourTable = std::vector<std::uint32_t>;

bool is_chain_file(const std::string& name);

/// What a feature outside the engine, such as the lessons, adds to a catalogue.
struct CatalogueExtension {
    std::string folder;  ///< a built-in folder whose chains can then be opened by name
    Strings chain_keys;  ///< extra top-level keys that a chain's file may have
    /// Reads those keys into the chain. `read` may open the files that they name.
    std::function<void(const TomlFields&, const std::string& path, const ReadText& read, Chain&)>
        read_chain_keys;
    host::Functions host_functions;
};

/// Finds stages and chains by name or path, among both the built-in files and the user's own. A catalogue
/// does not change after construction, so any thread may use it.
class Catalogue {
public:
    /// The built-in pipelines, stages and tables that cleave uses by default. They come from
    /// assets/defaults.toml.
    struct Defaults {
        std::string pipeline, resize, bypass, stretch, restore, starter, heat, for_picture, for_grid,
            for_series, for_cube, luminance, vectors;
    };
    using Files = std::map<std::string_view, std::string_view>;

    /// Throws an Error if the kernel or chain `owner` may not include the file `path`, because it is too far
    /// away.
    using RequireRelated = std::function<void(const std::string& path, const std::string& owner)>;

    /// `built_in` maps paths such as "kernels/stages/cubic.cl" to text that outlives the catalogue.
    /// `parse_server` is the command that parses users' stages in a child process, as Parser describes.
    Catalogue(Files built_in, ReadText read_user_file, RequireRelated require_related = {},
              std::vector<CatalogueExtension> extensions = {}, std::optional<Strings> parse_server = {});

    /// Opens a built-in pipeline or stage by name, a .toml chain, or a .cl file with an optional ":stage".
    Chain open(const std::string& pipeline) const;

    /// Returns the TOML that open() reads for the pipeline. It is empty if the pipeline is a single stage.
    std::string text_of(const std::string& pipeline) const;

    /// Parses `text` as if it were the contents of the file `path`. See parse_chain for `stale`.
    Chain parse(std::string_view text, const std::string& path, Strings* stale = nullptr) const;

    /// Returns whether the name is one that open() accepts, rather than a picture or a typing mistake.
    bool knows(const std::string& pipeline) const;

    /// Loads a built-in stage by name, or a .cl file whose path is relative to the file `from`. A built-in
    /// pipeline or a .toml file gives a stage that runs that chain.
    std::shared_ptr<const Stage> stage(const std::string& reference, const std::string& from = {}) const;

    /// Returns the stage as it is on a driver that has those macros.
    std::shared_ptr<const Stage> stage_with(const Stage& stage, DriverMacros macros) const;

    /// Loads a user's stage again, with the files of that built-in folder in place of the library's files of
    /// the same names.
    Stage stage_with_library(const Stage& stage, std::string_view folder) const;

    Parser& parser() const { return *parser_; }

    /// Returns `stage` as a function, for edits that add a stage. It borrows the catalogue.
    FindStage stage_finder() const {
        return [this](const std::string& reference) { return stage(reference); };
    }

    /// Returns the text for a new ".cl" or ".toml" file, copied from a starter or from a built-in stage or
    /// pipeline. An empty name gives the default starter.
    std::string starter(const std::string& name, const std::string& extension) const;

    /// Returns the text of a built-in file or of a user's file.
    std::string read(const std::string& path) const { return reader()(path); }

    /// Returns the other files in a demo's or a lesson's folder, keyed by name. Other pipelines have none.
    Files companion_files_of(const std::string& pipeline) const;

    /// Returns a copy of the catalogue that reads users' files with another function.
    Catalogue reading_with(ReadText read_user_file) const;

    /// Returns a file from kernels/engine, with its includes expanded.
    std::string engine_source(std::string_view name) const;
    /// Returns several such files as one text, which has each header only once.
    std::string engine_sources(const Strings& names) const;
    std::string source_of(const TunedKernel& tuned) const;
    TunedSignature signature_of(const TunedKernel& tuned) const {
        return read_signature(tuned, reader(), *parser_);
    }

    /// Returns the current contents of a .cube file, parsing it again only if it has changed. The path "none"
    /// gives an empty table.
    std::shared_ptr<const CubeLut> cube(const std::string& path) const;

    /// Returns the names of the built-in chains, including the demos but not the lessons.
    const Strings& pipeline_names() const { return pipeline_names_; }
    const Strings& demo_names() const { return demo_names_; }
    /// Returns the chains in an extension's folder, in the order of their paths.
    const Strings& chains_in(const std::string& folder) const { return extension_chains_.at(folder); }
    /// Returns every name that `open` takes.
    Strings all_names() const;
    const Strings& stage_names() const { return stage_names_; }
    const std::vector<TunedKernel>& tuned_kernels() const { return tuned_kernels_; }
    const ColourTable& table(const std::string& name) const { return tables_.at(name); }
    /// Returns the host function with that name, or throws if no extension provides it.
    host::Function host_function(const std::string& name) const;
    const Defaults& defaults() const { return defaults_; }

private:
    // In these, `users` and `paths` list the chains that are being read, from the outermost inwards.
    std::shared_ptr<const Stage> stage_within(const std::string& reference, const Strings& users) const;
    std::shared_ptr<const Stage> chain_within(const std::string& path, Strings users) const;
    Chain parse_within(std::string_view text, const Strings& paths, Strings* stale) const;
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
    std::shared_ptr<Parser> parser_;  // copies of the catalogue share it

    /// A cache of parsed .cube files, keyed by a hash of their text. Copies of the catalogue share it.
    struct ParsedCubes {
        std::mutex mutex;
        using Key = HashKey<CubeLut>;
        std::map<Key, std::shared_ptr<const CubeLut>> by_hash;
    };
    std::shared_ptr<ParsedCubes> cubes_ = std::make_shared<ParsedCubes>();
};

}  // namespace cleave
