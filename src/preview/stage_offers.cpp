#include "preview/stage_offers.hpp"

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"

namespace cleave {
namespace {

Strings kernels_beside(const std::string& pipeline) {
    const std::filesystem::path folder = std::filesystem::path(pipeline).parent_path();
    Strings kernels;
    std::error_code failure, ignored;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, failure), end; entry != end;
         entry.increment(failure))
        if (lower_case(entry->path().extension().string()) == ".cl" && entry->is_regular_file(ignored))
            kernels.push_back((folder / entry->path().filename()).string());
    std::ranges::sort(kernels);
    return kernels;
}

/// A file with a mistake has no description. The mistake is reported if the user adds the file.
std::string description_in(const Catalogue& catalogue, const std::string& path) {
    try {
        return parse_directives(catalogue.read(path), path)["about"].value_or(std::string());
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

std::vector<StageOffer> stage_offers(const Catalogue& catalogue, const std::string& pipeline) {
    constexpr std::size_t max_files_read = 64;
    std::vector<StageOffer> offers;
    for (const std::string& path : kernels_beside(pipeline)) {
        const std::string about = offers.size() < max_files_read ? description_in(catalogue, path) : "";
        offers.push_back({path, std::filesystem::path(path).filename().string(),
                          about.empty() ? "A file of your own" : about});
    }
    for (const std::string& name : catalogue.stage_names())
        offers.push_back(
            {name, name,
             description_in(catalogue, fmt::format("{}kernels/stages/{}.cl", built_in_prefix, name))});
    return offers;
}

std::vector<std::size_t> matching_offers(const std::vector<StageOffer>& offers, const std::string& query) {
    const std::string wanted = lower_case(trimmed(query));
    const auto has_all_words = [&](const std::string& text) {
        return std::ranges::all_of(
            split(wanted, " "), [&](std::string_view word) { return text.find(word) != std::string::npos; });
    };
    std::vector<std::pair<int, std::size_t>> ranked;
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const std::string name = lower_case(offers[i].name);
        if (has_all_words(name + ' ' + lower_case(offers[i].about)))
            ranked.emplace_back(name == wanted             ? 0
                                : name.starts_with(wanted) ? 1
                                : has_all_words(name)      ? 2
                                                           : 3,
                                i);
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> indices(ranked.size());
    std::ranges::transform(ranked, indices.begin(), &std::pair<int, std::size_t>::second);
    return indices;
}

}  // namespace cleave
