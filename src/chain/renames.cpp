#include "chain/renames.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "chain/differences.hpp"
#include "chain/edits.hpp"

namespace cleave {
namespace {

template <typename Setting>
void rename_pictures(std::map<std::string, Setting>& settings, const std::string& from,
                     const std::string& to) {
    for (const auto& [name, setting] : std::exchange(settings, {}))
        settings[name == from || name.starts_with(from + '/') ? to + name.substr(from.size()) : name] =
            setting;
}

void rename_stage(Chain& chain, const std::string& from, const std::string& to) {
    for (StageUse& use : chain.stages) {
        if (use.name == from) use.name = to;
        std::ranges::replace(use.inputs, from, to);
        for (auto& [slot, source] : use.exact_inputs)
            if (source.stage == from) source.stage = to;
    }
    for (Preset& preset : chain.presets)
        for (auto& [address, value] : preset.values)
            if (address.stage_name == from) address.stage_name = to;
    for (Variant& variant : chain.variants) {
        if (variant.result == from) variant.result = to;
        if (variant.fuse)
            for (Strings& run : *variant.fuse) std::ranges::replace(run, from, to);
        rename_pictures(variant.group_sizes, from, to);
        rename_pictures(variant.schedule, from, to);
    }
}

}  // namespace

void follow_renames(Chain& base, Chain& mine, const Chain& theirs) {
    for (std::size_t i = 0; i < base.stages.size(); ++i) {
        const StageUse& old = base.stages[i];
        if (stage_named(theirs, old.name) != nullptr) continue;
        const auto renamed = std::ranges::find_if(theirs.stages, [&](const StageUse& use) {
            const bool is_in_its_place = static_cast<std::size_t>(&use - theirs.stages.data()) == i;
            return stage_named(base, use.name) == nullptr && stage_named(mine, use.name) == nullptr &&
                   (same_kernel(use, old) || (is_in_its_place && use.stage->path == old.stage->path));
        });
        if (renamed == theirs.stages.end()) continue;
        const std::string from = old.name;
        for (Chain* chain : {&base, &mine}) rename_stage(*chain, from, renamed->name);
    }
}

}  // namespace cleave
