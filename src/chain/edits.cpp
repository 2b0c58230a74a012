#include "chain/edits.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "chain/preset_edits.hpp"
#include "chain/stage_change.hpp"
#include "chain/wiring.hpp"
#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {
namespace {

std::size_t stage_index(const Chain& chain, const std::string& name) {
    return require_name(strings_of(chain.stages, &StageUse::name), name, "stage");
}

void redirect(std::span<StageUse> readers, const std::string& from, const PictureSource& to) {
    for (StageUse& reader : readers) reader.redirect(from, to);
}

/// Returns a use of the stage that reads `source`, with a name that is new to the chain.
StageUse new_use(const Chain& chain, std::shared_ptr<const Stage> stage, const PictureSource& source) {
    if (chain.stages.size() == max_chain_length)
        throw Error("a chain may have at most {} stages", max_chain_length);
    StageUse use = make_stage_use(std::move(stage), source.stage);
    if (!use.inputs.empty()) use.connect(0, source);
    // Any further inputs start as the chain's first picture, which always exists.
    const StageUse& first = chain.stages[0];
    for (std::size_t i = 1; i < use.inputs.size(); ++i)
        use.inputs[i] = first.inputs.empty() ? first.name : first.inputs[0];
    for (int number = 2;
         std::ranges::count(chain.stages, use.name, &StageUse::name) > 0 || input_index(use.name); ++number)
        use.name = fmt::format("{}_{}", use.stage->name, number);
    return use;
}

void add(Chain& chain, std::shared_ptr<const Stage> stage, const std::string& source) {
    StageUse use =
        new_use(chain, std::move(stage),
                source.empty() ? PictureSource{chain.stages.back().name} : find_source(chain.stages, source));
    // A variant that names its own result would never run the new stage.
    for (const Variant& variant : chain.variants)
        if (!variant.result.empty())
            throw Error("the variant '{}' ends at '{}', so add stages in the chain's file", variant.name,
                        variant.result);
    chain.stages.push_back(std::move(use));
}

void insert(Chain& chain, std::shared_ptr<const Stage> stage, std::string after) {
    // An input and the stage that stands in for it are one picture, whichever of the two a reader names.
    std::string input = after;
    for (const StageUse& use : chain.stages) {
        if (use.stands_in_for.empty() || !use.role.next.empty()) continue;
        if (use.name != after && use.stands_in_for != after) continue;
        after = use.name;
        input = use.stands_in_for;
    }
    if (after == chain.stages.back().name) return add(chain, std::move(stage), after);
    std::size_t index = input_index(after) ? 0 : stage_index(chain, after) + 1;
    for (std::size_t i = index; i < chain.stages.size(); ++i)
        if (!chain.stages[i].stands_in_for.empty() && input_index(after)) index = i + 1;
    StageUse use = new_use(chain, std::move(stage), {after});
    if (index == 0) std::ranges::fill(use.inputs, after);
    for (StageUse& reader : std::span(chain.stages).subspan(index))
        for (std::size_t slot = 0; slot < reader.inputs.size(); ++slot)
            if (const PictureSource source = reader.source_of(slot);
                (source.stage == after || source.stage == input) && source.result.empty())
                reader.connect(slot, {use.name, "", source.frames_back});
    chain.stages.insert(chain.stages.begin() + static_cast<std::ptrdiff_t>(index), std::move(use));
    require_stand_ins_first(chain);
}

void remove(Chain& chain, std::size_t index) {
    const StageUse removed = chain.stages[index];
    if (const std::string blocker = removal_blocker(chain, removed.name); !blocker.empty())
        throw Error("{} needs '{}'; bypass it, or change the chain's file", blocker, removed.name);
    chain.stages.erase(chain.stages.begin() + static_cast<std::ptrdiff_t>(index));
    if (chain.stages.empty() || !chain.stages.back().stands_in_for.empty())
        throw Error("a chain needs a stage; add another before you remove '{}'", removed.name);
    for (Preset& preset : chain.presets)
        std::erase_if(preset.values,
                      [&](const auto& setting) { return setting.first.stage_name == removed.name; });
    const std::string before = index > 0 ? chain.stages[index - 1].name : input_name(0);
    redirect(chain.stages, removed.name,
             removed.inputs.empty() ? PictureSource{before} : removed.source_of(0));
}

void move_up(Chain& chain, std::size_t index) {
    if (!can_move_up(chain, index))
        throw Error("'{}' cannot go before a stage that it needs", chain.stages[index].name);
    StageUse &upper = chain.stages[index - 1], &lower = chain.stages[index];
    if (!lower.inputs.empty() && lower.inputs[0] == upper.name) {
        lower.redirect(upper.name, upper.source_of(0));
        upper.connect(0, {lower.name});
        for (StageUse& reader : std::span(chain.stages).subspan(index + 1))
            for (std::size_t slot = 0; slot < reader.inputs.size(); ++slot)
                if (const PictureSource source = reader.source_of(slot);
                    source.stage == lower.name && source.result.empty())
                    reader.connect(slot, {upper.name, "", source.frames_back});
    }
    std::swap(upper, lower);
}

/// Returns what remains of the fused runs, splitting a run wherever its stages are no longer neighbours.
std::vector<Strings> runs_within(const Chain& chain, const std::vector<Strings>& runs) {
    std::vector<Strings> kept;
    for (const Strings& run : runs) {
        kept.emplace_back();
        for (const StageUse& use : chain.stages) {
            if (std::ranges::count(run, use.name) > 0)
                kept.back().push_back(use.name);
            else
                kept.emplace_back();
        }
    }
    std::erase_if(kept, [](const Strings& run) { return run.size() < 2; });
    return kept;
}

/// Adds or replaces a variant. If the chain had only the automatic variant, the new one becomes the default.
void use_custom_variant(Chain& chain, const Variant& variant) {
    auto& variants = chain.variants;
    if (const auto old = std::ranges::find(variants, variant.name, &Variant::name); old != variants.end())
        *old = variant;
    else
        variants.insert(variants.size() == 1 && variants[0].runs_like(automatic_variant()) ? variants.begin()
                                                                                           : variants.end(),
                        variant);
}

}  // namespace

Chain edited(Chain chain, const Edit& edit, const FindStage& find_stage) {
    std::visit(
        Overloaded{
            [&](const edit::Set& set) {
                StageUse& use = chain.stages[stage_index(chain, set.stage_name)];
                use.values[require_name(strings_of(use.stage->parameters, &Parameter::name), set.parameter,
                                        "parameter")] = set.value;
            },
            [&](const edit::Add& added) { add(chain, find_stage(added.reference), added.source); },
            [&](const edit::Insert& added) { insert(chain, find_stage(added.reference), added.after); },
            [&](const edit::UseFile& file) { use_file(chain, file.from, file.to, find_stage); },
            [&](const edit::AddPreset& preset) { add_preset(chain, preset.name); },
            [&](const edit::RemovePreset& preset) { remove_preset(chain, preset.name); },
            [&](const edit::Disconnect& wire) {
                disconnect(chain.stages[stage_index(chain, wire.stage_name)]);
            },
            [&](const edit::Remove& removed) { remove(chain, stage_index(chain, removed.stage_name)); },
            [&](const edit::MoveUp& moved) { move_up(chain, stage_index(chain, moved.stage_name)); },
            [&](const edit::Bypass& bypass) {
                StageUse& use = chain.stages[stage_index(chain, bypass.stage_name)];
                if (use.inputs.empty()) throw Error("'{}' has no input to pass on", use.name);
                use.bypassed = bypass.bypassed;
            },
            [&](const edit::UsePreset& preset) { apply_preset(chain, preset.name); },
            [&](const edit::SetVariant& cuts) { use_custom_variant(chain, cuts.variant); },
            [&](const edit::Rewire& wire) {
                rewire(chain, stage_index(chain, wire.stage_name), wire.slot, wire.source);
            }},
        edit);
    if (std::holds_alternative<edit::Remove>(edit) || std::holds_alternative<edit::MoveUp>(edit) ||
        std::holds_alternative<edit::Rewire>(edit) || std::holds_alternative<edit::Insert>(edit) ||
        std::holds_alternative<edit::Disconnect>(edit))
        for (Variant& variant : chain.variants) fit_variant_to_chain(variant, chain);
    return chain;
}

bool can_move_up(const Chain& chain, std::size_t index) {
    if (index == 0 || index >= chain.stages.size()) return false;
    const StageUse &upper = chain.stages[index - 1], &lower = chain.stages[index];
    if (!upper.stands_in_for.empty() || !upper.role.next.empty() || !lower.role.next.empty()) return false;
    return std::ranges::count(lower.inputs, upper.name) == 0 ||
           (lower.source_of(0).text() == upper.name && !upper.inputs.empty());
}

std::string removal_blocker(const Chain& chain, const std::string& name) {
    const auto links_to_it = [&](const Value& value) {
        return std::holds_alternative<ParameterLink>(value) &&
               std::get<ParameterLink>(value).stage_name == name;
    };
    for (const StageUse& use : chain.stages)
        if (use.name != name && (use.role.next == name || std::ranges::any_of(use.values, links_to_it)))
            return fmt::format("'{}'", use.name);
    for (const Preset& preset : chain.presets)
        for (const auto& setting : preset.values)
            if (setting.first.stage_name != name && links_to_it(setting.second)) return "a preset";
    for (const Probe& probe : chain.probes)
        if (probe.stage == name || probe.stage.starts_with(name + '/'))
            return fmt::format("the probe '{}'", probe.name);
    for (const Variant& variant : chain.variants)
        if (variant.result == name) return fmt::format("the variant '{}'", variant.name);
    const QualityBounds quality_bounds = chain.quality_bounds.value_or(QualityBounds{});
    for (const QualityBounds::GovernedParameter& bound : quality_bounds.parameters)
        if (bound.address.stage_name == name) return "the governor";
    return {};
}

void fit_variant_to_chain(Variant& variant, const Chain& chain) {
    const Chain own = ending_at(chain, variant.result);
    if (variant.fuse) variant.fuse = runs_within(own, *variant.fuse);
    const auto is_gone = [&](const auto& entry) {
        return std::ranges::none_of(own.stages, [&](const StageUse& use) {
            return entry.first == use.name || entry.first.starts_with(use.name + '/');
        });
    };
    std::erase_if(variant.group_sizes, is_gone);
    std::erase_if(variant.schedule, is_gone);
}

}  // namespace cleave
