#include "chain/differences.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "chain/preset_edits.hpp"

namespace cleave {
namespace {

std::string size_text(const StageUse& use) {
    return use.size ? (*use.size)[0].text + ',' + (*use.size)[1].text : "";
}

bool same_variants(const Chain& a, const Chain& b) {
    return std::ranges::equal(a.variants, b.variants, &Variant::runs_like);
}

std::string was_and_is(const std::string& subject, const std::string& mine, const std::string& now) {
    return fmt::format("{} was {} in your edits, and is now {}", subject, mine, now);
}

void add_differences(const StageUse& mine, const StageUse& now, Strings& lines) {
    const auto use_of = [](const StageUse& use) { return use.stage->reference(use.stage->path); };
    if (!same_kernel(mine, now))
        return lines.push_back(was_and_is(mine.name + "'s kernel", use_of(mine), use_of(now)));
    if (!same_setup(mine, now))
        lines.push_back(fmt::format("{} was set up otherwise in your edits", mine.name));
    if (mine.bypassed != now.bypassed)
        lines.push_back(was_and_is(mine.name, mine.bypassed ? "off" : "on", now.bypassed ? "off" : "on"));
    for (std::size_t i = 0; i < mine.values.size(); ++i) {
        const std::string& name = mine.stage->parameters[i].name;
        if (const Value* value = now.value_of(name); value != nullptr && *value != mine.values[i])
            lines.push_back(was_and_is(mine.name + '.' + name, to_text(mine.values[i]), to_text(*value)));
    }
}

void add_preset_differences(const Chain& mine, const Chain& now, Strings& lines) {
    for (const Preset& preset : mine.presets) {
        const Preset* other = preset_named(now, preset.name);
        if (other == nullptr)
            lines.push_back(fmt::format("The preset {} was in your edits, and is now removed", preset.name));
        else if (!same_preset(preset, *other))
            lines.push_back(fmt::format("The preset {} had other values in your edits", preset.name));
    }
    for (const Preset& preset : now.presets)
        if (preset_named(mine, preset.name) == nullptr)
            lines.push_back(
                fmt::format("The preset {} was left out of your edits, and is now there", preset.name));
}

/// Lists the stages of `chain` that `other` also has, in order, as text for a message.
std::string order_of_shared(const Chain& chain, const Chain& other) {
    Strings names = strings_of(chain.stages, &StageUse::name);
    std::erase_if(names, [&](const std::string& name) { return stage_named(other, name) == nullptr; });
    return fmt::format("{}", fmt::join(names, " → "));
}

}  // namespace

const StageUse* stage_named(const Chain& chain, const std::string& name) {
    const auto found = std::ranges::find(chain.stages, name, &StageUse::name);
    return found == chain.stages.end() ? nullptr : &*found;
}

bool reads_previous(const Chain& chain, const StageUse& use, std::size_t slot) {
    return use.inputs[slot] == (&use == chain.stages.data() ? input_name(0) : (&use - 1)->name);
}

bool same_kernel(const StageUse& a, const StageUse& b) {
    const auto absolute_path = [](const StageUse& use) {
        return std::filesystem::absolute(use.stage->path).lexically_normal();
    };
    return a.stage->function == b.stage->function &&
           (a.stage->path == b.stage->path || absolute_path(a) == absolute_path(b));
}

bool same_setup(const StageUse& a, const StageUse& b) {
    return same_kernel(a, b) && size_text(a) == size_text(b) && a.host == b.host &&
           a.stands_in_for == b.stands_in_for && a.role.next == b.role.next &&
           a.role.next_result == b.role.next_result;
}

bool same_arrangement(const Chain& a, const Chain& b) {
    const auto same_stage = [](const StageUse& x, const StageUse& y) {
        return x.name == y.name && x.stage->name == y.stage->name && x.input_texts() == y.input_texts() &&
               x.bypassed == y.bypassed && size_text(x) == size_text(y) && x.host == y.host;
    };
    return std::ranges::equal(a.stages, b.stages, same_stage) && same_variants(a, b);
}

bool same_chain(const Chain& a, const Chain& b) {
    return same_arrangement(a, b) && std::ranges::equal(a.stages, b.stages, same_setup) &&
           std::ranges::equal(a.stages, b.stages, {}, &StageUse::values, &StageUse::values) &&
           std::ranges::equal(a.presets, b.presets, same_preset);
}

Strings differences(const Chain& mine, const Chain& now) {
    Strings lines;
    for (const StageUse& use : mine.stages) {
        const StageUse* other = stage_named(now, use.name);
        if (other == nullptr) {
            lines.push_back(fmt::format("{} was in your edits, and is now removed", use.name));
            continue;
        }
        add_differences(use, *other, lines);
        for (std::size_t slot = 0; slot < std::min(use.inputs.size(), other->inputs.size()); ++slot)
            if (use.inputs[slot] != other->inputs[slot] &&
                !(reads_previous(mine, use, slot) && reads_previous(now, *other, slot)))
                lines.push_back(was_and_is(use.name + "'s input", use.inputs[slot], other->inputs[slot]));
    }
    for (const StageUse& use : now.stages)
        if (stage_named(mine, use.name) == nullptr)
            lines.push_back(fmt::format("{} was left out of your edits, and is now there", use.name));
    if (const std::string was = order_of_shared(mine, now), is = order_of_shared(now, mine); was != is)
        lines.push_back(was_and_is("The order", was, is));
    if (!same_variants(mine, now)) lines.emplace_back("The variants were cut otherwise in your edits");
    add_preset_differences(mine, now, lines);
    return lines;
}

}  // namespace cleave
