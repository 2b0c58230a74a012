#include "preview/gallery.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>

#include "chain/edits.hpp"
#include "embedded/embedded.hpp"
#include "engine/test_card.hpp"
#include "language/toml/toml_fields.hpp"
#include "media/image_files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view starter_prefix = "starter:", starters_folder = "assets/starters/";
constexpr Size sample_size{320, 180};

std::string gallery_file(std::string_view name) {
    return fmt::format("{}assets/gallery/{}", built_in_prefix, name);
}

/// Returns the name's chain, with the stages that its sample puts before and after it.
Chain sample_chain(const Catalogue& catalogue, const std::string& name, const TomlFields& sample) {
    const auto listed = [&](std::string_view key) {
        return sample.find(key) != nullptr ? texts_of(*sample.find(key), key) : Strings{};
    };
    Strings stages = listed("before");
    stages.push_back(
        name.starts_with(starter_prefix)
            ? fmt::format("{}{}{}", built_in_prefix, starters_folder, name.substr(starter_prefix.size()))
            : name);
    std::ranges::copy(listed("after"), std::back_inserter(stages));

    Chain chain = catalogue.open(stages[0]);
    for (std::size_t i = 1; i < stages.size(); ++i)
        chain = edited(chain, edit::Add{stages[i]}, catalogue.stage_finder());
    if (const auto preset = sample.text("preset")) apply_preset(chain, *preset);
    for (const std::string& setting : listed("set")) apply_setting(chain, setting);
    const Strings inputs = listed("inputs");
    for (std::size_t slot = 0; slot < inputs.size(); ++slot)
        chain.stages.back().connect(slot, find_source(chain.stages, inputs[slot]));
    for (StageUse& use : chain.stages)
        for (std::size_t i = 0; i < use.values.size(); ++i)
            if (use.stage->parameters[i].type == Parameter::Type::Cube)
                use.values[i] = gallery_file("sample.cube");
    return chain;
}

}  // namespace

Strings gallery_names(const Catalogue& catalogue) {
    Strings names = catalogue.all_names();
    for (const auto& [path, text] : embedded_files())
        if (path.starts_with(starters_folder))
            names.push_back(fmt::format("{}{}", starter_prefix, path.substr(starters_folder.size())));
    return names;
}

Scene gallery_scene(const Catalogue& catalogue, const std::string& name) {
    const Strings names = gallery_names(catalogue);
    const std::string& known = names[require_name(names, name, "built-in name")];
    const std::string path = gallery_file("samples.toml");
    const toml::table samples = parse_toml(catalogue.read(path), path), none;
    const TomlFields sample(
        samples.contains(known) ? *samples[known].as_table() : none,
        {"before", "after", "inputs", "preset", "set", "steps", "time", "scale", "beside_input"});

    const Chain chain = sample_chain(catalogue, known, sample);
    Scene scene{{with_inputs(chain, 0)}, sample.number("time", {0, 1000}).value_or(0)};
    scene.steps_ahead = static_cast<std::int64_t>(sample.number("steps", {0, 10000}).value_or(0));
    Request& request = scene.request;
    const double scale = sample.number("scale", {0.1, 4}).value_or(1);
    request.sizing.bounds = {static_cast<int>(scale * sample_size.width),
                             static_cast<int>(scale * sample_size.height)};
    add_samples(request);
    if (request.inputs.size() < request.chain.inputs_needed())
        request.inputs.resize(request.chain.inputs_needed(), test_card(request.sizing.bounds));
    if (sample.flag("beside_input").value_or(false))
        request.view_settings = ViewSettings{.comparison = ViewSettings::Comparison::Wipe};
    return scene;
}

// A build between two releases may have other kernels, so the built-in files count as part of the version.
GalleryCache::GalleryCache(const fs::path& root) {
    Hasher hasher;
    for (const auto& [path, text] : embedded_files())
        if (path.starts_with("kernels/") || path.starts_with("assets/")) hasher.add(path, text);
    folder_ = root / fmt::format("{}-{:016x}", CLEAVE_VERSION, hasher.finish<HashKey<GalleryCache>>().value);
}

fs::path GalleryCache::file_for(const std::string& name) const {
    std::string stem = lower_case(name);
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
    return folder_ / (stem + ".png");
}

std::shared_ptr<const Thumbnail> GalleryCache::load(const std::string& name) const {
    try {
        if (!fs::is_regular_file(file_for(name))) return nullptr;
        Image image = copy_of(*read_input(file_for(name).string()).image);
        if (image.channels == 1) image = in_colour(image);
        if (image.channels != 4) return nullptr;
        return std::make_shared<const Thumbnail>(thumbnail_of(image.size, [&](int top, int count) {
            return cropped(image, {0, top, {image.size.width, count}});
        }));
    } catch (const std::exception&) {
        return nullptr;
    }
}

void GalleryCache::store(const std::string& name, const Thumbnail& thumbnail) const {
    try {
        if (fs::create_directories(folder_)) remove_old_versions();
        write_image(file_for(name), from_rgba8(thumbnail.rgba.data(), thumbnail.size, thumbnail.size.width));
    } catch (const std::exception&) {
        return;  // The next run renders the thumbnail again.
    }
}

// Recent versions are left alone, because the user may be running two of them by turns.
void GalleryCache::remove_old_versions() const {
    const auto limit = fs::file_time_type::clock::now() - std::chrono::days(30);
    for (const fs::directory_entry& version : fs::directory_iterator(folder_.parent_path()))
        if (std::error_code ignored; version.last_write_time() < limit)
            fs::remove_all(version.path(), ignored);
}

}  // namespace cleave
