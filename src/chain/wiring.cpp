#include "chain/wiring.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"

namespace cleave {
namespace {

bool reads_an_input(const StageUse& use) {
    return std::ranges::any_of(use.inputs,
                               [](const std::string& name) { return input_index(name).has_value(); });
}

/// Returns the name of the stage at `last`, and of those from `first` on that must stay in front of it.
std::set<std::string> needed_from(const Chain& chain, std::size_t first, std::size_t last) {
    std::set<std::string> needed{chain.stages[last].name};
    bool needs_stand_ins = false;
    for (std::size_t i = last + 1; i-- > first;) {
        const StageUse& use = chain.stages[i];
        // A state comes before the stage that computes its next value.
        if (needed.contains(use.role.next) || (needs_stand_ins && !use.stands_in_for.empty()))
            needed.insert(use.name);
        if (!needed.contains(use.name)) continue;
        needed.insert(use.inputs.begin(), use.inputs.end());
        needs_stand_ins = needs_stand_ins || reads_an_input(use);
    }
    return needed;
}

}  // namespace

void rewire(Chain& chain, std::size_t index, std::size_t slot, const std::string& picture) {
    StageUse& use = chain.stages[index];
    const PictureSource source = find_source(chain.stages, picture);
    if (slot > use.inputs.size() || slot >= use.stage->inputs.size())
        throw Error("connect the earlier inputs of '{}' first", use.name);
    if (source.stage == use.name) throw Error("'{}' cannot read itself, only earlier stages", use.name);
    use.connect(slot, source);

    const auto reader = chain.stages.begin() + static_cast<std::ptrdiff_t>(index);
    if (const auto later = std::ranges::find(reader, chain.stages.end(), source.stage, &StageUse::name);
        later != chain.stages.end()) {
        const auto needed = needed_from(chain, index, later - chain.stages.begin());
        if (needed.contains(use.name))
            throw Error("'{}' is computed from '{}', so reading it earlier would make a loop", source.stage,
                        use.name);
        std::stable_partition(reader, later + 1,
                              [&](const StageUse& each) { return needed.contains(each.name); });
    }
    require_stand_ins_first(chain);
}

void disconnect(StageUse& use) {
    if (use.inputs.size() <= use.stage->required_inputs() ||
        (use.inputs.size() == 1 && (use.bypassed || use.role.repeat)))
        throw Error("'{}' needs that input", use.name);
    use.inputs.pop_back();
    use.exact_inputs.erase(use.inputs.size());
}

void require_stand_ins_first(const Chain& chain) {
    const auto reader = std::ranges::find_if(chain.stages, reads_an_input);
    for (auto use = reader; use != chain.stages.end(); ++use)
        if (!use->stands_in_for.empty())
            throw Error("'{}' cannot read an input, because it comes before '{}', which stands in for one",
                        reader->name, use->name);
}

}  // namespace cleave
