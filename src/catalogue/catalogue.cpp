#include "catalogue/catalogue.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "chain/file/chain_reader.hpp"
#include "chain/nested_chain.hpp"
#include "core/error.hpp"
#include "language/stage_loader.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

std::string built_in_path(std::string_view folder, std::string_view stem, std::string_view extension) {
    return fmt::format("{}{}/{}{}", built_in_prefix, folder, stem, extension);
}

/// Parses a colour table, which is one line of credit followed by colours written as rrggbb.
ColourTable parse_table(const std::string& text) {
    std::istringstream words(text.substr(text.find('\n')));
    ColourTable table;
    for (std::uint32_t rgb = 0; words >> std::hex >> rgb;)
        table.push_back(0xff000000 | (rgb & 0xff) << 16 | (rgb & 0xff00) | rgb >> 16);
    return table;
}

struct StageReference {
    std::string path, function;
};

/// Splits "mine.cl" or "mine.cl:name" into a path and a function. Returns nothing for any other reference.
std::optional<StageReference> as_stage_file(const std::string& reference) {
    const std::string lower = lower_case(reference);
    if (lower.ends_with(".cl")) return StageReference{reference, ""};
    const auto colon = lower.rfind(".cl:");
    if (colon == std::string::npos) return std::nullopt;
    return StageReference{reference.substr(0, colon + 3), reference.substr(colon + 4)};
}

}  // namespace

bool is_chain_file(const std::string& name) {
    return lower_case(name).ends_with(".toml");
}

Catalogue::Catalogue(Files built_in, ReadText read_user_file, RequireRelated require_related,
                     std::vector<CatalogueExtension> extensions, std::optional<Strings> parse_server)
    : built_in_(std::move(built_in)),
      read_user_file_(std::move(read_user_file)),
      require_related_(std::move(require_related)),
      extensions_(std::move(extensions)),
      stage_names_(stems_in("kernels/stages/", ".cl")),
      table_names_(stems_in("assets/tables/", ".txt")) {
    parser_ = std::make_shared<Parser>(Preludes{read(built_in_path("clang", "opencl-c-base", ".h")),
                                                engine_source("sealed.h"), engine_source("stage.h")},
                                       std::move(parse_server));
    pipeline_names_ = add_chains_in("assets/pipelines");
    demo_names_ = add_chains_in("assets/demos");
    for (const CatalogueExtension& extension : extensions_)
        if (!extension.folder.empty()) extension_chains_[extension.folder] = add_chains_in(extension.folder);
    pipeline_names_.insert(pipeline_names_.end(), demo_names_.begin(), demo_names_.end());
    std::ranges::sort(table_names_, {}, [](const std::string& name) { return lower_case(name); });
    for (const std::string& name : Strings(table_names_)) {
        const ColourTable& table = tables_[name] =
            parse_table(read(built_in_path("assets/tables", name, ".txt")));
        table_names_.push_back(name + std::string(reversed_suffix));
        tables_[table_names_.back()].assign(table.rbegin(), table.rend());
    }
    for (const std::string folder : {"kernels/cpu", "kernels/gpu"})
        for (const std::string& name : stems_in(folder + '/', ".cl"))
            tuned_kernels_.push_back(load_tuned_kernel(built_in_path(folder, name, ".cl"), reader()));

    const std::string path = built_in_path("assets", "defaults", ".toml");
    const toml::table defaults = parse_toml(read(path), path);
    const auto text = [&](std::string_view key) {
        return defaults.at_path(key).value<std::string>().value();
    };
    defaults_ = {text("pipeline"),   text("resize"),       text("bypass"),     text("stretch"),
                 text("restore"),    text("starter"),      text("heat"),       text("opens.picture"),
                 text("opens.grid"), text("opens.series"), text("opens.cube"), text("luminance"),
                 text("vectors")};
}

// Registers the chains in a built-in folder, and returns their names. In a subfolder, only the chain that is
// named after the subfolder counts, ignoring any prefix such as "01-".
Strings Catalogue::add_chains_in(const std::string& folder) {
    Strings names;
    for (const std::string& stem : stems_in(folder + '/', ".toml")) {
        const std::string name = stem.substr(stem.find('/') + 1);
        const std::string subfolder = stem.substr(0, stem.find('/'));
        if (subfolder != name && !subfolder.ends_with('-' + name)) continue;
        chain_paths_[name] = built_in_path(folder, stem, ".toml");
        names.push_back(name);
    }
    return names;
}

Chain Catalogue::open(const std::string& pipeline) const {
    if (const auto path = chain_path(pipeline)) return parse(reader()(*path), *path);
    if (knows(pipeline)) return chain_of_one(stage(pipeline));
    throw Error("{}", unknown_name("pipeline", pipeline, all_names()));
}

Strings Catalogue::all_names() const {
    Strings names = pipeline_names_;
    for (const auto& [folder, chains] : extension_chains_)
        names.insert(names.end(), chains.begin(), chains.end());
    names.insert(names.end(), stage_names_.begin(), stage_names_.end());
    return names;
}

host::Function Catalogue::host_function(const std::string& name) const {
    host::Functions all;
    for (const CatalogueExtension& extension : extensions_)
        all.insert(extension.host_functions.begin(), extension.host_functions.end());
    const Strings names = strings_of(all, &host::Functions::value_type::first);
    return all.at(names[require_name(names, name, "host function")]);
}

bool Catalogue::knows(const std::string& pipeline) const {
    return chain_path(pipeline) || as_stage_file(pipeline) || find_name(stage_names_, pipeline);
}

std::shared_ptr<const Stage> Catalogue::stage(const std::string& reference, const std::string& from) const {
    return stage_within(reference, from.empty() ? Strings{} : Strings{from});
}

std::shared_ptr<const Stage> Catalogue::chain_within(const std::string& path, Strings users) const {
    constexpr std::size_t max_depth = 16;
    const auto is_same_file = [&](const std::string& user) {
        return std::filesystem::absolute(user).lexically_normal() ==
               std::filesystem::absolute(path).lexically_normal();
    };
    const bool uses_itself = std::ranges::any_of(users, is_same_file);
    users.push_back(path);
    if (uses_itself) throw Error("a chain cannot use itself: {}", fmt::join(users, " → "));
    if (users.size() > max_depth) throw Error("chains may use each other at most {} deep", max_depth);
    return stage_of_chain(parse_within(read(path), users, nullptr), path);
}

std::shared_ptr<const Stage> Catalogue::stage_within(const std::string& reference,
                                                     const Strings& users) const {
    const std::string from = users.empty() ? "" : users.back();
    if (is_chain_file(reference)) return chain_within(path_beside(from, reference), users);
    if (find_name(pipeline_names_, reference)) return chain_within(*chain_path(reference), users);
    std::optional<StageReference> file = as_stage_file(reference);
    if (file)
        file->path = path_beside(from, file->path);
    else
        file = {built_in_path("kernels/stages", stage_names_[require_name(stage_names_, reference, "stage")],
                              ".cl")};
    return std::make_shared<const Stage>(load_stage(read_stage_file(file->path, reader_for(file->path)),
                                                    file->function, *parser_, table_names_));
}

std::shared_ptr<const Stage> Catalogue::stage_with(const Stage& stage, DriverMacros macros) const {
    StageFile file = *stage.file;
    file.request.macros = std::move(macros);
    return std::make_shared<const Stage>(load_stage(std::move(file), stage.function, *parser_, table_names_));
}

Stage Catalogue::stage_with_library(const Stage& stage, std::string_view folder) const {
    const std::string library = built_in_path("kernels/stages", "", "");
    const ReadText usual = reader_for(stage.path);
    const auto read_text = [&](const std::string& path) {
        if (path == stage.path) return stage.file->text;
        const auto other = path.starts_with(library)
                               ? built_in_.find(fmt::format("{}/{}", folder, path.substr(library.size())))
                               : built_in_.end();
        return other != built_in_.end() ? std::string(other->second) : usual(path);
    };
    return load_stage(read_stage_file(stage.path, read_text), stage.function, *parser_, table_names_);
}

std::string Catalogue::starter(const std::string& name, const std::string& extension) const {
    const bool is_chain = extension == ".toml";
    Strings names = stems_in("assets/starters/", extension);
    const std::size_t starters = names.size();
    const Strings& built_in = is_chain ? pipeline_names_ : stage_names_;
    names.insert(names.end(), built_in.begin(), built_in.end());
    const std::size_t index =
        require_name(names, name.empty() ? defaults_.starter : name, is_chain ? "pipeline" : "stage");
    if (is_chain && index >= starters) return text_of(names[index]);
    return reader()(
        built_in_path(index < starters ? "assets/starters" : "kernels/stages", names[index], extension));
}

Catalogue::Files Catalogue::companion_files_of(const std::string& pipeline) const {
    const auto chain = chain_paths_.find(lower_case(pipeline));
    if (chain == chain_paths_.end()) return {};
    const std::string own = chain->second.substr(built_in_prefix.size()),
                      folder = own.substr(0, own.rfind('/') + 1);
    Files files;
    for (const auto& [path, text] : built_in_)
        if (folder.ends_with(chain->first + '/') && path.starts_with(folder) && path != own)
            files[path.substr(folder.size())] = text;
    return files;
}

Catalogue Catalogue::reading_with(ReadText read_user_file) const {
    Catalogue copy = *this;
    copy.read_user_file_ = std::move(read_user_file);
    return copy;
}

std::string Catalogue::engine_source(std::string_view name) const {
    return expand_includes(built_in_path("kernels/engine", name, ""), reader());
}

std::string Catalogue::engine_sources(const Strings& names) const {
    const std::string list = built_in_path("kernels/engine", "headers", "");
    std::string includes;
    for (const std::string& name : names) includes += fmt::format("#include \"{}\"\n", name);
    return expand_includes(list,
                           [&](const std::string& path) { return path == list ? includes : read(path); });
}

std::string Catalogue::source_of(const TunedKernel& tuned) const {
    return expand_includes(tuned.path, reader());
}

ReadText Catalogue::reader() const {
    return [this](const std::string& path) {
        if (!path.starts_with(built_in_prefix)) return read_user_file_(path);
        const auto file = built_in_.find(std::string_view(path).substr(built_in_prefix.size()));
        if (file == built_in_.end()) throw Error("there is no built-in file {}", path);
        return std::string(file->second);
    };
}

ReadText Catalogue::reader_for(const std::string& owner) const {
    return [this, owner](const std::string& path) {
        if (require_related_ && path != owner && !path.starts_with(built_in_prefix))
            require_related_(path, owner);
        return read(path);
    };
}

Strings Catalogue::stems_in(std::string_view folder, std::string_view extension) const {
    Strings stems;
    for (const auto& [path, text] : built_in_)
        if (path.starts_with(folder) && path.ends_with(extension))
            stems.emplace_back(path.substr(folder.size(), path.size() - folder.size() - extension.size()));
    return stems;
}

std::optional<std::string> Catalogue::chain_path(const std::string& pipeline) const {
    if (is_chain_file(pipeline)) return pipeline;
    const auto path = chain_paths_.find(lower_case(pipeline));
    return path == chain_paths_.end() ? std::nullopt : std::optional(path->second);
}

std::string Catalogue::text_of(const std::string& pipeline) const {
    const auto path = chain_path(pipeline);
    return path ? reader()(*path) : "";
}

Chain Catalogue::parse(std::string_view text, const std::string& path, Strings* stale) const {
    return parse_within(text, {path}, stale);
}

Chain Catalogue::parse_within(std::string_view text, const Strings& paths, Strings* stale) const {
    const std::string& path = paths.back();
    ExtraKeys extra_keys{.read = [&](const TomlFields& fields, Chain& chain) {
        for (const CatalogueExtension& extension : extensions_)
            if (extension.read_chain_keys) extension.read_chain_keys(fields, path, reader_for(path), chain);
    }};
    for (const CatalogueExtension& extension : extensions_)
        std::ranges::copy(extension.chain_keys, std::back_inserter(extra_keys.names));
    Chain chain = parse_chain(
        text, path, [&](const std::string& reference) { return stage_within(reference, paths); }, extra_keys,
        stale);
    // Read the .cube files now, so that a caller who records the chain's files in order to watch them sees
    // these too.
    for (const StageUse& use : chain.stages)
        for (std::size_t i = 0; i < use.values.size(); ++i)
            if (use.stage->parameters[i].type == Parameter::Type::Cube)
                cube(std::get<std::string>(use.values[i]));

    return chain;
}

std::shared_ptr<const CubeLut> Catalogue::cube(const std::string& path) const {
    constexpr std::size_t max_cached = 8;
    if (path == "none") return std::make_shared<CubeLut>();
    const std::string text = read_user_file_(path);
    const std::scoped_lock lock(cubes_->mutex);
    if (cubes_->by_hash.size() > max_cached) cubes_->by_hash.clear();
    auto& parsed = cubes_->by_hash[key_of<ParsedCubes::Key>(text)];
    if (!parsed) parsed = std::make_shared<CubeLut>(parse_cube(text, path));
    return parsed;
}

}  // namespace cleave
