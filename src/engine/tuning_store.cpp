#include "engine/tuning_store.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "chain/values.hpp"
#include "chain/variants.hpp"
#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/boundaries.hpp"
#include "core/error.hpp"
#include "engine/json_records.hpp"
#include "language/opencl_c/tokens.hpp"
#include "platform/environment.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr int tuning_format = 1;

fs::path folder() {
    return state_folder() / "tuning";
}

/// FNV-1a, which unlike std::hash is the same in every release.
std::uint64_t lasting_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

std::string without_line_directives(std::string_view source) {
    std::string code;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t directive = source.find("#line ", at);
        code += source.substr(at, directive - at);
        at = source.find_first_of("\r\n", directive);
    }
    return code;
}

/// Comments, spacing and the file's place do not count.
std::uint64_t hash_of_code(const Stage& stage) {
    std::uint64_t hash = lasting_hash("");
    for (const auto& pass : stage.passes) {
        const std::string code = without_line_directives(pass->source);
        for (const Token& token : tokenize(code))
            if (token.kind != Token::Comment) hash = lasting_hash(" ", lasting_hash(token.text, hash));
    }
    return hash;
}

/// What a result holds good for: these stages, a user's code as it is, and the values that decide how far
/// each reads. A stage that an input may replace is left out, so that one result serves with the input and
/// without.
Strings work_of(const Chain& chain) {
    Strings work;
    for (const StageUse& use : ending_at(with_links_followed(chain), chain.variants[0].result).stages) {
        if (!use.stands_in_for.empty() || use.bypassed) continue;
        std::string line = fmt::format("{}: {}", use.name, use.stage->name);
        if (!use.stage->is_built_in()) line += fmt::format(" {:016x}", hash_of_code(*use.stage));
        for (const Parameter& parameter : use.stage->parameters)
            if (std::ranges::any_of(use.stage->passes, [&](const auto& pass) {
                    return pass->reach && pass->reach->mentions(parameter.name);
                }))
                line += fmt::format(" {}={}", parameter.name, to_text(*use.value_of(parameter.name)));
        work.push_back(line);
    }
    return work;
}

/// It may have been found with a stage that an input now replaces.
Variant fitted_to(const Chain& chain, Variant variant) {
    const Strings steps = names_of(chain.stages, &StageUse::name);
    if (variant.fuse) {
        for (Strings& run : *variant.fuse)
            std::erase_if(run, [&](const std::string& step) { return !find_name(steps, step); });
        std::erase_if(*variant.fuse, [](const Strings& run) { return run.size() < 2; });
    }
    variant.result = chain.variants[0].result;
    variant.transfers = chain.variants[0].transfers;
    for (variant.name = "tuned"; find_name(names_of(chain.variants, &Variant::name), variant.name);)
        variant.name += '+';
    return variant;
}

}  // namespace

TuningStore::TuningStore(const Device& device) : device_(device) {
    for (const auto& [file, record] : read_records(folder(), tuning_format)) {
        try {
            if (record.at("device") != device.name || record.at("driver") != device.driver) continue;
            Variant variant{.shape = record.at("shape"), .group_sizes = record.at("group_sizes")};
            if (!record.at("fuse").is_null()) variant.fuse = record["fuse"].get<std::vector<Strings>>();
            if (std::ranges::all_of(variant.group_sizes, [](const auto& size) {
                    return std::ranges::min(size.second) > 0 && std::ranges::max(size.second) <= max_side;
                }))
                entries_.push_back({file, record.at("work"), variant});
        } catch (const std::exception&) {
            continue;  // it costs only the time that it would have saved
        }
    }
}

std::string TuningStore::offer_to(Request& request, const Catalogue& catalogue) const {
    if (entries_.empty() || request.shape) return {};
    try {
        const auto entry = std::ranges::find(entries_, work_of(request.chain), &Entry::work);
        if (entry == entries_.end()) return {};
        Request tuned = request;
        Variant& variant = tuned.chain.variants.emplace_back(fitted_to(request.chain, entry->variant));
        tuned.variant = variant.name;
        tuned.stage.clear();
        const Graph graph = graph_of(tuned, catalogue);
        // A declaration may be newer than the record, and earlier releases tuned without regard to any.
        variant = keeping_declarations(variant, request.chain.variants[0], graph, device_.is_cpu());
        variant.about = fmt::format("What `cleave tune` found for this device: {}", in_words(variant));
        boundaries_of(tuned.chain, graph, variant, plan_options(tuned, device_, tuned.sink), catalogue);
        request.chain = tuned.chain;
        return tuned.variant;
    } catch (const Error&) {
        return {};
    }
}

fs::path TuningStore::remember(const Chain& chain, const Variant& variant, Size size, double ms) const {
    const Strings work = work_of(chain);
    const JsonRecord record{{"format", tuning_format},
                            {"device", device_.name},
                            {"driver", device_.driver},
                            {"pipeline", chain.name},
                            {"work", work},
                            {"size", {size.width, size.height}},
                            {"ms", ms},
                            {"fuse", variant.fuse ? JsonRecord(*variant.fuse) : JsonRecord()},
                            {"shape", variant.shape},
                            {"group_sizes", variant.group_sizes}};
    const fs::path file =
        folder() /
        fmt::format("{:016x}.json", lasting_hash(fmt::format("{} {} {}", device_.name, device_.driver,
                                                             fmt::join(work, "\n"))));
    write_record(file, record);
    return file;
}

bool TuningStore::forget(const Chain& chain) const {
    const auto entry = std::ranges::find(entries_, work_of(chain), &Entry::work);
    return entry != entries_.end() && fs::remove(entry->file);
}

}  // namespace cleave
