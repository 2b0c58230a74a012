#include "chain/merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "chain/differences.hpp"
#include "chain/edits.hpp"
#include "chain/preset_edits.hpp"
#include "chain/renames.hpp"
#include "chain/stage_change.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns the index of the name, or the size of the list if the name is not in it.
std::size_t index_in(const Strings& names, const std::string& name) {
    return std::ranges::find(names, name) - names.begin();
}

bool is_listed(const Strings& names, const std::string& name) {
    return index_in(names, name) < names.size();
}

/// Returns the names that both sides have, in merged order. Two names change places if either side swapped
/// them.
Strings shared_order(const Strings& base, const Strings& mine, const Strings& theirs, MergeSide winner) {
    struct Positions {
        std::size_t base, mine, theirs;
    };
    Strings shared = winner == MergeSide::Mine ? mine : theirs;
    std::erase_if(shared,
                  [&](const auto& name) { return !is_listed(mine, name) || !is_listed(theirs, name); });
    std::vector<Positions> positions;
    for (const std::string& name : shared)
        positions.push_back({index_in(base, name), index_in(mine, name), index_in(theirs, name)});

    Strings order(shared.size());
    for (std::size_t i = 0; i < shared.size(); ++i) {
        const Positions& b = positions[i];
        const auto is_earlier = [&](const Positions& a) {
            if (a.base == base.size() || b.base == base.size()) return &a < &b;
            return three_way(a.base < b.base, a.mine < b.mine, a.theirs < b.theirs, winner);
        };
        std::string& position = order[std::ranges::count_if(positions, is_earlier)];
        if (!position.empty()) return shared;  // the swaps form a cycle, so use the winner's order
        position = shared[i];
    }
    return order;
}

/// Merges the order of two lists of names. A name that only one side has is kept if `stays` says so. It
/// follows the same name as on its own side, or comes last if it is last there. If both sides add names at
/// the same position, those of `theirs` come first.
Strings merged_order(const Strings& base, const Strings& mine, const Strings& theirs, MergeSide winner,
                     const std::function<bool(const std::string&)>& stays) {
    const Strings shared = shared_order(base, mine, theirs, winner);
    Strings order = shared;
    for (const Strings* side : {&theirs, &mine}) {
        std::size_t position = 0, shared_to_come = shared.size();
        for (const std::string& name : *side) {
            if (is_listed(shared, name)) {
                position = index_in(order, name) + 1;
                --shared_to_come;
            } else if (stays(name)) {
                while (position < order.size() &&
                       (shared_to_come == 0 || !is_listed(shared, order[position])))
                    ++position;
                order.insert(order.begin() + static_cast<std::ptrdiff_t>(position++), name);
            }
        }
    }
    return order;
}

/// Returns the default of the parameter that `value` belongs to. `value` must be an element of `use.values`.
const Value& default_for(const StageUse& use, const Value& value) {
    return use.stage->parameters[&value - use.values.data()].default_value;
}

bool same_ignoring_space(const std::string& a, const std::string& b) {
    return split(a, " \t\r\n") == split(b, " \t\r\n");
}

/// Returns whether the chain's result depends on that stage through first inputs alone, and not through a
/// branch.
bool is_in_main_flow(const Chain& chain, const std::string& name) {
    const StageUse* use = &chain.stages.back();
    while (use != nullptr && use->name != name)
        use = use->inputs.empty() ? nullptr : stage_named(chain, use->inputs[0]);
    return use != nullptr;
}

/// Returns whether `use` runs the user's copy of a built-in stage, in the same role.
bool is_copy_of(const StageUse& use, const StageUse& original) {
    return original.stage->is_built_in() && !use.stage->is_built_in() &&
           use.stage->name == original.stage->name && use.host == original.host &&
           use.stands_in_for == original.stands_in_for && use.role.next == original.role.next &&
           use.role.repeat.has_value() == original.role.repeat.has_value();
}

/// Gives `use` the results and the earlier frames that `mine` has chosen to read, and its optional inputs.
void merge_exact_inputs(const StageUse& base, const StageUse& mine, StageUse& use) {
    if (mine.inputs.size() < base.inputs.size() && use.input_texts() == base.input_texts())
        use.inputs.resize(std::max(mine.inputs.size(), use.stage->required_inputs()));
    for (std::size_t slot = 0; slot < std::min(mine.inputs.size(), use.stage->inputs.size()); ++slot) {
        const bool is_new = slot >= base.inputs.size();
        if (is_new && slot == use.inputs.size()) use.inputs.push_back(mine.inputs[slot]);
        if (is_new || mine.source_of(slot).text() != base.source_of(slot).text())
            use.exact_inputs[slot] = mine.source_of(slot);
    }
}

/// Merges two chains that have a common base, after their renames have been applied.
class ChainMerger {
public:
    ChainMerger(const Chain& base, const Chain& mine, const Chain& theirs, MergeSide winner,
                const ReloadStage& reload)
        : base_(base), mine_(mine), theirs_(theirs), winner_(winner), reload_(reload) {}

    Chain result() const {
        Chain chain = theirs_;
        const auto names = [](const Chain& side) { return strings_of(side.stages, &StageUse::name); };
        chain.stages = merged_stages(merged_order(names(base_), names(mine_), names(theirs_), winner_,
                                                  [&](const std::string& name) { return stays(name); }));
        if (!connect_inputs(chain)) {
            const Chain& winning = winner_ == MergeSide::Mine ? mine_ : theirs_;
            chain.stages = merged_stages(names(winning));
            for (std::size_t i = 0; i < chain.stages.size(); ++i) {
                const Strings& own = winning.stages[i].inputs;
                Strings& inputs = chain.stages[i].inputs;
                for (std::size_t slot = 0; slot < inputs.size(); ++slot)
                    inputs[slot] = slot < own.size() ? own[slot] : input_name(slot);
            }
        }
        chain.variants = variants_for(chain);
        chain.presets = merged_presets(base_, mine_, theirs_, winner_, chain);
        return chain;
    }

private:
    /// Returns whether that side has changed a stage of the base in any way, or has made another stage read
    /// it.
    bool has_changed_stage(const Chain& side, const std::string& name) const {
        const StageUse &old = *stage_named(base_, name), &use = *stage_named(side, name);
        if (use.bypassed != old.bypassed || !same_setup(use, old)) return true;
        if (&side == &theirs_ && !same_ignoring_space(use.text, old.text)) return true;
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            const Value* before = old.value_of(parameter.name);
            const bool was_default = before == nullptr || *before == default_for(old, *before);
            if (!(was_default && use.values[i] == parameter.default_value) &&
                (before == nullptr || *before != use.values[i]))
                return true;
        }
        for (const StageUse& reader : side.stages)
            for (std::size_t slot = 0; slot < reader.inputs.size(); ++slot)
                if ((&reader == &use || reader.inputs[slot] == name) && is_rewired(side, reader, slot))
                    return true;
        return false;
    }

    /// Returns whether that input was changed on purpose, and not just because an earlier stage was added or
    /// removed.
    bool is_rewired(const Chain& side, const StageUse& use, std::size_t slot) const {
        const StageUse* old = stage_named(base_, use.name);
        if (old == nullptr || slot >= old->inputs.size()) return !reads_previous(side, use, slot);
        return use.inputs[slot] != old->inputs[slot] &&
               !(reads_previous(side, use, slot) && reads_previous(base_, *old, slot));
    }

    /// Returns whether `theirs` has a new reference to the stage, such as a preset, that prevents its
    /// removal.
    bool is_newly_needed(const std::string& name) const {
        return (removal_blocker(base_, name).empty() && !removal_blocker(theirs_, name).empty()) ||
               (!is_in_a_preset(base_, name) && is_in_a_preset(theirs_, name));
    }

    /// Returns whether to keep a stage that only one side has.
    bool stays(const std::string& name) const {
        if (stage_named(base_, name) == nullptr) return true;
        if (stage_named(mine_, name) != nullptr)
            return winner_ == MergeSide::Mine && has_changed_stage(mine_, name);
        return is_newly_needed(name) || (winner_ == MergeSide::Theirs && has_changed_stage(theirs_, name));
    }

    std::vector<StageUse> merged_stages(const Strings& order) const {
        std::vector<StageUse> stages;
        for (const std::string& name : order)
            stages.push_back(
                merged_stage(stage_named(base_, name), stage_named(mine_, name), stage_named(theirs_, name)));
        return stages;
    }

    /// Merges everything about one stage except its inputs. A pointer is null if that chain lacks the stage.
    StageUse merged_stage(const StageUse* base, const StageUse* mine, const StageUse* theirs) const {
        if (mine == nullptr) {
            StageUse use = *theirs;
            if (base != nullptr && winner_ == MergeSide::Mine && !use.inputs.empty())
                use.bypassed = true;  // bypassing is the closest thing to removing it
            return use;
        }
        // The panel can replace a stage with a different one that has the same name.
        const bool is_replaced =
            theirs != nullptr && (base != nullptr ? !same_setup(*mine, *base) && !same_setup(*mine, *theirs)
                                                  : !same_kernel(*mine, *theirs));
        if (is_replaced && winner_ == MergeSide::Theirs &&
            (base == nullptr || has_changed_stage(theirs_, mine->name)))
            return *theirs;
        // Recovered work may come without its tables. A copy still needs the keys of the stage that it
        // replaced.
        const std::string& text =
            is_replaced && mine->text.empty() && is_copy_of(*mine, *theirs) ? theirs->text : mine->text;
        if (is_replaced || theirs == nullptr) base = theirs = nullptr;

        StageUse use = theirs != nullptr ? *theirs : with_stage(*mine, reload_(mine->stage));
        if (theirs == nullptr) use.text = text;
        use.bypassed = !use.inputs.empty() && three_way(base != nullptr && base->bypassed, mine->bypassed,
                                                        theirs != nullptr && theirs->bypassed, winner_);
        if (base != nullptr) merge_exact_inputs(*base, *mine, use);
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            const Value* chosen = mine->value_of(parameter.name);
            if (chosen == nullptr) continue;
            const Value* before = base != nullptr ? base->value_of(parameter.name) : nullptr;
            if (before == nullptr) before = &default_for(*mine, *chosen);
            if (*chosen == *before) continue;
            // A number that was only clamped to a new range does not count as a change by `theirs`.
            Value& value = use.values[i];
            if (winner_ == MergeSide::Mine || nearest_allowed(*before, parameter).value_or(value) == value)
                value = nearest_allowed(*chosen, parameter).value_or(value);
        }
        return use;
    }

    /// Returns the stage before the one at `index` in the merged chain. It skips a branch that only one side
    /// has, unless the branch is among `sources`, which are the reader's inputs on each side.
    std::string stage_before(const Chain& chain, std::size_t index, const Strings& sources) const {
        while (index-- > 0) {
            const std::string& name = chain.stages[index].name;
            const bool is_mine = stage_named(mine_, name) != nullptr;
            if ((is_mine && stage_named(theirs_, name) != nullptr) || is_listed(sources, name) ||
                is_in_main_flow(is_mine ? mine_ : theirs_, name))
                return name;
        }
        return input_name(0);
    }

    /// Returns what a stage of the merged chain reads in that input slot.
    std::string source_for(const Chain& chain, std::size_t index, std::size_t slot) const {
        const std::string& name = chain.stages[index].name;
        bool always_reads_previous = true;
        const auto source_in = [&](const Chain& side) {
            const StageUse* use = stage_named(side, name);
            if (use == nullptr || slot >= use->inputs.size()) return std::string();
            always_reads_previous = always_reads_previous && reads_previous(side, *use, slot);
            return use->inputs[slot];
        };
        const std::string base = source_in(base_);
        const std::string mine = source_in(mine_), theirs = source_in(theirs_);
        std::string previous = stage_before(chain, index, {mine, theirs});
        if (mine.empty() && theirs.empty()) return slot == 0 ? previous : input_name(slot);
        if (always_reads_previous) return previous;

        // A side is ignored if it lacks the stage, or if it removed a source that the merged chain keeps.
        const auto is_ignored = [&](const Chain& side, const std::string& source) {
            return source.empty() ||
                   (stage_named(side, base) == nullptr && stage_named(chain, base) != nullptr);
        };
        const bool is_mine = !is_ignored(mine_, mine) && (is_ignored(theirs_, theirs) ||
                                                          three_way(base, mine, theirs, winner_) != theirs);
        std::string source = is_mine || theirs.empty() ? mine : theirs;
        const Chain& side = is_mine || theirs.empty() ? mine_ : theirs_;
        // The readers of a removed stage get its first input instead.
        while (!input_index(source) && stage_named(chain, source) == nullptr) {
            const Strings& inputs = stage_named(side, source)->inputs;
            source = inputs.empty() ? previous : inputs[0];
        }
        return source;
    }

    /// Connects the inputs of all stages. Returns false if the chain is invalid, for example if a stage would
    /// read a later one.
    bool connect_inputs(Chain& chain) const {
        std::set<std::string> earlier;
        for (std::size_t i = 0; i < chain.stages.size(); ++i) {
            StageUse& use = chain.stages[i];
            for (std::size_t slot = 0; slot < use.inputs.size(); ++slot) {
                use.inputs[slot] = source_for(chain, i, slot);
                if (!input_index(use.inputs[slot]) && !earlier.contains(use.inputs[slot])) return false;
            }
            earlier.insert(use.name);
        }
        return !chain.stages.empty() && chain.stages.size() <= max_chain_length &&
               chain.stages.back().stands_in_for.empty();
    }

    /// Returns one side's variants, adjusted to fit the merged chain.
    static std::vector<Variant> variants_within(const Chain& side, const Chain& chain) {
        std::vector<Variant> variants = side.variants;
        const auto is_alike = [](const StageUse& a, const StageUse& b) {
            return a.name == b.name && a.inputs == b.inputs;
        };
        if (std::ranges::equal(side.stages, chain.stages, is_alike)) return variants;
        for (Variant& variant : variants) {
            if (stage_named(chain, variant.result) == nullptr) variant.result.clear();
            fit_variant_to_chain(variant, chain);
        }
        return variants;
    }

    std::vector<Variant> variants_for(const Chain& chain) const {
        const auto base = variants_within(base_, chain), mine = variants_within(mine_, chain),
                   theirs = variants_within(theirs_, chain);
        const auto named = [](const std::vector<Variant>& side, const std::string& name) {
            const auto found = std::ranges::find(side, name, &Variant::name);
            return found == side.end() ? nullptr : &*found;
        };
        const auto stays = [&](const std::string& name) {
            const Variant *old = named(base, name),
                          *own = named(winner_ == MergeSide::Mine ? mine : theirs, name);
            return old == nullptr || (own != nullptr && !own->runs_like(*old));
        };
        std::vector<Variant> variants;
        for (const std::string& name :
             merged_order(strings_of(base, &Variant::name), strings_of(mine, &Variant::name),
                          strings_of(theirs, &Variant::name), winner_, stays)) {
            const Variant *old = named(base, name), *own = named(mine, name), *other = named(theirs, name);
            const bool is_mine =
                other == nullptr || (own != nullptr && old == nullptr && winner_ == MergeSide::Mine);
            Variant& variant = variants.emplace_back(is_mine ? *own : *other);
            if (old == nullptr || own == nullptr || other == nullptr) continue;
            variant.fuse = three_way(old->fuse, own->fuse, other->fuse, winner_);
            variant.result = three_way(old->result, own->result, other->result, winner_);
            variant.shape = three_way(old->shape, own->shape, other->shape, winner_);
            variant.group_sizes = three_way(old->group_sizes, own->group_sizes, other->group_sizes, winner_);
            variant.schedule = three_way(old->schedule, own->schedule, other->schedule, winner_);
            variant.transfers = three_way(old->transfers, own->transfers, other->transfers, winner_);
        }
        if (variants.empty()) variants.push_back(automatic_variant());
        return variants;
    }

    const Chain &base_, &mine_, &theirs_;
    MergeSide winner_;
    const ReloadStage& reload_;
};

}  // namespace

Chain merged(Chain base, Chain mine, const Chain& theirs, MergeSide winner, const ReloadStage& reload) {
    if (same_chain(mine, base)) return theirs;
    follow_renames(base, mine, theirs);
    return ChainMerger(base, mine, theirs, winner, reload).result();
}

Chain with_values_of(Chain chain, const Chain& other) {
    for (StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            if (const Value* value = other.value_at({use.name, parameter.name}))
                use.values[i] = nearest_allowed(*value, parameter).value_or(use.values[i]);
        }
    }
    return chain;
}

}  // namespace cleave
