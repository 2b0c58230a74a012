#include "engine/tuning/tuning_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chain/variants.hpp"
#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/boundaries.hpp"
#include "core/error.hpp"
#include "engine/json_records.hpp"
#include "engine/tuning/tuning_key.hpp"
#include "platform/user_folders.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr int tuning_format = 1;

fs::path folder() {
    return state_folder() / "tuning";
}

/// Returns the variant adapted to the chain, under a name that is free. The variant may have been tuned with
/// a stage that an input now replaces.
Variant fitted_to(const Chain& chain, Variant variant) {
    const Strings stages = strings_of(chain.stages, &StageUse::name);
    if (variant.fuse) {
        for (Strings& run : *variant.fuse)
            std::erase_if(run, [&](const std::string& stage) { return !find_name(stages, stage); });
        std::erase_if(*variant.fuse, [](const Strings& run) { return run.size() < 2; });
    }
    variant.result = chain.variants[0].result;
    variant.transfers = chain.variants[0].transfers;
    for (variant.name = "tuned"; find_name(strings_of(chain.variants, &Variant::name), variant.name);)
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
            for (const auto& [picture, placement] :
                 record.value("schedule", std::map<std::string, std::string>()))
                variant.schedule[picture] = placement_named(placement);
            if (std::ranges::all_of(variant.group_sizes, [](const auto& size) {
                    return std::ranges::min(size.second) > 0 && std::ranges::max(size.second) <= max_side;
                }))
                entries_.push_back({file, record.at("work"), variant});
        } catch (const std::exception&) {
            continue;  // skipping a damaged record only leaves its chain untuned
        }
    }
}

std::string TuningStore::offer_to(Request& request, const Catalogue& catalogue) const {
    if (entries_.empty() || request.shape) return {};
    try {
        const auto entry = std::ranges::find(entries_, tuning_key(request.chain, catalogue), &Entry::key);
        if (entry == entries_.end()) return {};
        Request tuned = request;
        Variant& variant = tuned.chain.variants.emplace_back(fitted_to(request.chain, entry->variant));
        tuned.variant = variant.name;
        tuned.stage.clear();
        const Graph graph = graph_of(tuned, catalogue);
        // The code's declarations override the record. They may be newer than it, and earlier releases
        // ignored them when tuning.
        variant = with_safe_tuning(variant, request.chain.variants[0], graph, device_.is_cpu());
        variant.about = fmt::format("What `cleave tune` found for this device: {}", in_words(variant));
        boundaries_of(tuned.chain, graph, variant, plan_options(tuned, device_, tuned.sink), catalogue);
        request.chain = tuned.chain;
        return tuned.variant;
    } catch (const Error&) {
        return {};
    }
}

fs::path TuningStore::remember(const Chain& chain, const Catalogue& catalogue, const Variant& variant,
                               Size size, double ms) const {
    const Strings key = tuning_key(chain, catalogue);
    const JsonRecord record{{"format", tuning_format},
                            {"device", device_.name},
                            {"driver", device_.driver},
                            {"pipeline", chain.name},
                            {"work", key},
                            {"size", {size.width, size.height}},
                            {"ms", ms},
                            {"fuse", variant.fuse ? JsonRecord(*variant.fuse) : JsonRecord()},
                            {"shape", variant.shape},
                            {"group_sizes", variant.group_sizes},
                            {"schedule", variant.schedule_in_words()}};
    const fs::path file = folder() / tuning_file_name(device_.name, device_.driver, key);
    write_record(file, record);
    return file;
}

bool TuningStore::forget(const Chain& chain, const Catalogue& catalogue) const {
    const auto entry = std::ranges::find(entries_, tuning_key(chain, catalogue), &Entry::key);
    return entry != entries_.end() && fs::remove(entry->file);
}

}  // namespace cleave
