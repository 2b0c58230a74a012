#include "chain/merge.hpp"

#include <algorithm>
#include <set>

#include "chain/differences.hpp"
#include "chain/edits.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

template <typename Thing>
Thing three_way(const Thing& base, const Thing& mine, const Thing& theirs, MergeSide winner) {
    return mine != base && (theirs == base || winner == MergeSide::Mine) ? mine : theirs;
}

/// The size of the list, for a name that is not in it.
std::size_t place_among(const Strings& names, const std::string& name) {
    return std::ranges::find(names, name) - names.begin();
}

bool is_listed(const Strings& names, const std::string& name) {
    return place_among(names, name) < names.size();
}

/// The names that both sides have. Two of them change places if either side has swapped them.
Strings shared_order(const Strings& base, const Strings& mine, const Strings& theirs, MergeSide winner) {
    struct Places {
        std::size_t base, mine, theirs;
    };
    Strings shared = winner == MergeSide::Mine ? mine : theirs;
    std::erase_if(shared,
                  [&](const auto& name) { return !is_listed(mine, name) || !is_listed(theirs, name); });
    std::vector<Places> places;
    for (const std::string& name : shared)
        places.push_back({place_among(base, name), place_among(mine, name), place_among(theirs, name)});

    Strings order(shared.size());
    for (std::size_t i = 0; i < shared.size(); ++i) {
        const Places& b = places[i];
        const auto is_earlier = [&](const Places& a) {
            if (a.base == base.size() || b.base == base.size()) return &a < &b;
            return three_way(a.base < b.base, a.mine < b.mine, a.theirs < b.theirs, winner);
        };
        std::string& place = order[std::ranges::count_if(places, is_earlier)];
        if (!place.empty()) return shared;  // the swaps go round in a circle
        place = shared[i];
    }
    return order;
}

/// A name that only one side has follows the one that it follows there, or is last if it is last there.
/// Where both sides add at one place, theirs comes first.
Strings merged_order(const Strings& base, const Strings& mine, const Strings& theirs, MergeSide winner,
                     const std::function<bool(const std::string&)>& stays) {
    const Strings shared = shared_order(base, mine, theirs, winner);
    Strings order = shared;
    for (const Strings* side : {&theirs, &mine}) {
        std::size_t place = 0, shared_to_come = shared.size();
        for (const std::string& name : *side) {
            if (is_listed(shared, name)) {
                place = place_among(order, name) + 1;
                --shared_to_come;
            } else if (stays(name)) {
                while (place < order.size() && (shared_to_come == 0 || !is_listed(shared, order[place])))
                    ++place;
                order.insert(order.begin() + static_cast<std::ptrdiff_t>(place++), name);
            }
        }
    }
    return order;
}

void rename_step(Chain& chain, const std::string& from, const std::string& to) {
    for (StageUse& use : chain.stages) {
        if (use.name == from) use.name = to;
        std::ranges::replace(use.inputs, from, to);
    }
    for (Variant& variant : chain.variants) {
        if (variant.result == from) variant.result = to;
        if (variant.fuse)
            for (Strings& run : *variant.fuse) std::ranges::replace(run, from, to);
        std::map<std::string, Extent> sizes;
        for (const auto& [launch, size] : variant.group_sizes)
            sizes[launch == from || launch.starts_with(from + '/') ? to + launch.substr(from.size())
                                                                   : launch] = size;
        variant.group_sizes = std::move(sizes);
    }
}

/// A step that is gone was only renamed if a new one uses its kernel, or its kernel's file in its place.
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
        for (Chain* chain : {&base, &mine}) rename_step(*chain, from, renamed->name);
    }
}

/// The nearest that the parameter, which may have changed, allows; nothing if it is of another kind now.
std::optional<Value> fitted(Value value, const Parameter& parameter) {
    if (double* number = std::get_if<double>(&value); number != nullptr && parameter.bounds)
        *number = std::clamp(*number, parameter.bounds->low, parameter.bounds->high);
    try {
        return parameter.parse(to_text(value));
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// `value` is one of the step's.
const Value& default_for(const StageUse& use, const Value& value) {
    return use.stage->parameters[&value - use.values.data()].fallback;
}

/// With that stage's defaults for values.
StageUse with_stage(const StageUse& use, std::shared_ptr<const Stage> stage) {
    StageUse fresh = use;
    StageUse defaults = make_stage_use(std::move(stage), input_name(0));
    const auto& old_rule = use.stage->last().size;
    if (!use.size || (old_rule && (*use.size)[0].origin == (*old_rule)[0].origin)) fresh.size = defaults.size;
    fresh.stage = std::move(defaults.stage);
    fresh.values = std::move(defaults.values);
    fresh.inputs = std::move(defaults.inputs);
    return fresh;
}

bool same_but_for_space(const std::string& a, const std::string& b) {
    return split(a, " \t\r\n") == split(b, " \t\r\n");
}

/// Whether the chain's result comes from that step by first inputs alone, and not by a branch.
bool is_in_main_flow(const Chain& chain, const std::string& name) {
    const StageUse* use = &chain.stages.back();
    while (use != nullptr && use->name != name)
        use = use->inputs.empty() ? nullptr : stage_named(chain, use->inputs[0]);
    return use != nullptr;
}

class Merger {
public:
    Merger(const Chain& base, const Chain& mine, const Chain& theirs, MergeSide winner,
           const ReloadStage& reload)
        : base_(base), mine_(mine), theirs_(theirs), winner_(winner), reload_(reload) {}

    Chain result() const {
        Chain chain = theirs_;
        const auto names = [](const Chain& side) { return names_of(side.stages, &StageUse::name); };
        chain.stages = steps_in(merged_order(names(base_), names(mine_), names(theirs_), winner_,
                                             [&](const std::string& name) { return stays(name); }));
        if (!wire(chain)) {
            const Chain& winning = winner_ == MergeSide::Mine ? mine_ : theirs_;
            chain.stages = steps_in(names(winning));
            for (std::size_t i = 0; i < chain.stages.size(); ++i) {
                const Strings& own = winning.stages[i].inputs;
                Strings& inputs = chain.stages[i].inputs;
                for (std::size_t slot = 0; slot < inputs.size(); ++slot)
                    inputs[slot] = slot < own.size() ? own[slot] : input_name(slot);
            }
        }
        chain.variants = variants_for(chain);
        return chain;
    }

private:
    /// Whether that side has done anything to a step of the base, or has made another step read it.
    bool has_touched(const Chain& side, const std::string& name) const {
        const StageUse &old = *stage_named(base_, name), &use = *stage_named(side, name);
        if (use.bypassed != old.bypassed || !same_setup(use, old)) return true;
        if (&side == &theirs_ && !same_but_for_space(use.text, old.text)) return true;
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            const Value* before = old.value_of(parameter.name);
            const bool was_default = before == nullptr || *before == default_for(old, *before);
            if (!(was_default && use.values[i] == parameter.fallback) &&
                (before == nullptr || *before != use.values[i]))
                return true;
        }
        for (const StageUse& reader : side.stages)
            for (std::size_t slot = 0; slot < reader.inputs.size(); ++slot)
                if ((&reader == &use || reader.inputs[slot] == name) && is_rewired(side, reader, slot))
                    return true;
        return false;
    }

    /// Not merely by what came or went before it.
    bool is_rewired(const Chain& side, const StageUse& use, std::size_t slot) const {
        const StageUse* old = stage_named(base_, use.name);
        if (old == nullptr || slot >= old->inputs.size()) return !follows_on(side, use, slot);
        return use.inputs[slot] != old->inputs[slot] &&
               !(follows_on(side, use, slot) && follows_on(base_, *old, slot));
    }

    /// Whether their chain has come to need the step, as for a preset, so that it cannot be removed.
    bool is_newly_held(const std::string& name) const {
        return holder_of(base_, name).empty() && !holder_of(theirs_, name).empty();
    }

    /// For a step that only one side has.
    bool stays(const std::string& name) const {
        if (stage_named(base_, name) == nullptr) return true;
        if (stage_named(mine_, name) != nullptr)
            return winner_ == MergeSide::Mine && has_touched(mine_, name);
        return is_newly_held(name) || (winner_ == MergeSide::Theirs && has_touched(theirs_, name));
    }

    std::vector<StageUse> steps_in(const Strings& order) const {
        std::vector<StageUse> stages;
        for (const std::string& name : order)
            stages.push_back(
                merged_step(stage_named(base_, name), stage_named(mine_, name), stage_named(theirs_, name)));
        return stages;
    }

    /// All but its inputs.
    StageUse merged_step(const StageUse* base, const StageUse* mine, const StageUse* theirs) const {
        if (mine == nullptr) {
            StageUse use = *theirs;
            if (base != nullptr && winner_ == MergeSide::Mine && !use.inputs.empty())
                use.bypassed = true;  // the nearest to removing it
            return use;
        }
        // The panel can put another stage in a step's place, under the same name.
        const bool is_replaced =
            theirs != nullptr && (base != nullptr ? !same_setup(*mine, *base) && !same_setup(*mine, *theirs)
                                                  : !same_kernel(*mine, *theirs));
        if (is_replaced && winner_ == MergeSide::Theirs &&
            (base == nullptr || has_touched(theirs_, mine->name)))
            return *theirs;
        if (is_replaced || theirs == nullptr) base = theirs = nullptr;

        StageUse use = theirs != nullptr ? *theirs : with_stage(*mine, reload_(mine->stage));
        use.bypassed = !use.inputs.empty() && three_way(base != nullptr && base->bypassed, mine->bypassed,
                                                        theirs != nullptr && theirs->bypassed, winner_);
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            const Value* chosen = mine->value_of(parameter.name);
            if (chosen == nullptr) continue;
            const Value* before = base != nullptr ? base->value_of(parameter.name) : nullptr;
            if (before == nullptr) before = &default_for(*mine, *chosen);
            if (*chosen == *before) continue;
            // A number that only moved to stay within a new range was not chosen anew.
            Value& value = use.values[i];
            if (winner_ == MergeSide::Mine || fitted(*before, parameter).value_or(value) == value)
                value = fitted(*chosen, parameter).value_or(value);
        }
        return use;
    }

    /// The step before that one in the merged chain. It passes over a branch that only one side has, unless
    /// the reader knows it, as one of `sources`.
    std::string step_before(const Chain& chain, std::size_t index, const Strings& sources) const {
        while (index-- > 0) {
            const std::string& name = chain.stages[index].name;
            const bool is_mine = stage_named(mine_, name) != nullptr;
            if ((is_mine && stage_named(theirs_, name) != nullptr) || is_listed(sources, name) ||
                is_in_main_flow(is_mine ? mine_ : theirs_, name))
                return name;
        }
        return input_name(0);
    }

    /// What a step of the merged chain reads in that slot.
    std::string source_for(const Chain& chain, std::size_t index, std::size_t slot) const {
        const std::string& name = chain.stages[index].name;
        bool always_follows_on = true;
        const auto source_in = [&](const Chain& side) {
            const StageUse* use = stage_named(side, name);
            if (use == nullptr || slot >= use->inputs.size()) return std::string();
            always_follows_on = always_follows_on && follows_on(side, *use, slot);
            return use->inputs[slot];
        };
        const std::string base = source_in(base_);
        const std::string mine = source_in(mine_), theirs = source_in(theirs_);
        std::string previous = step_before(chain, index, {mine, theirs});
        if (mine.empty() && theirs.empty()) return slot == 0 ? previous : input_name(slot);
        if (always_follows_on) return previous;

        // A side has no say if it lacks the step, or removed a source that stays after all.
        const auto has_no_say = [&](const Chain& side, const std::string& source) {
            return source.empty() ||
                   (stage_named(side, base) == nullptr && stage_named(chain, base) != nullptr);
        };
        const bool is_mine = !has_no_say(mine_, mine) && (has_no_say(theirs_, theirs) ||
                                                          three_way(base, mine, theirs, winner_) != theirs);
        std::string source = is_mine || theirs.empty() ? mine : theirs;
        const Chain& side = is_mine || theirs.empty() ? mine_ : theirs_;
        // The readers of a step that is removed get its first input.
        while (!input_index(source) && stage_named(chain, source) == nullptr) {
            const Strings& inputs = stage_named(side, source)->inputs;
            source = inputs.empty() ? previous : inputs[0];
        }
        return source;
    }

    /// Returns false if the result is no chain, as where a step would read a later one.
    bool wire(Chain& chain) const {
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

    /// A side's variants, with what they can keep in the merged chain.
    static std::vector<Variant> variants_within(const Chain& side, const Chain& chain) {
        std::vector<Variant> variants = side.variants;
        const auto is_alike = [](const StageUse& a, const StageUse& b) {
            return a.name == b.name && a.inputs == b.inputs;
        };
        if (std::ranges::equal(side.stages, chain.stages, is_alike)) return variants;
        for (Variant& variant : variants) {
            if (stage_named(chain, variant.result) == nullptr) variant.result.clear();
            mend_variant(variant, chain);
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
             merged_order(names_of(base, &Variant::name), names_of(mine, &Variant::name),
                          names_of(theirs, &Variant::name), winner_, stays)) {
            const Variant *old = named(base, name), *own = named(mine, name), *other = named(theirs, name);
            const bool is_mine =
                other == nullptr || (own != nullptr && old == nullptr && winner_ == MergeSide::Mine);
            Variant& variant = variants.emplace_back(is_mine ? *own : *other);
            if (old == nullptr || own == nullptr || other == nullptr) continue;
            variant.fuse = three_way(old->fuse, own->fuse, other->fuse, winner_);
            variant.result = three_way(old->result, own->result, other->result, winner_);
            variant.shape = three_way(old->shape, own->shape, other->shape, winner_);
            variant.group_sizes = three_way(old->group_sizes, own->group_sizes, other->group_sizes, winner_);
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
    return Merger(base, mine, theirs, winner, reload).result();
}

Chain with_values_of(Chain chain, const Chain& other) {
    for (StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            if (const Value* value = other.value_at({use.name, parameter.name}))
                use.values[i] = fitted(*value, parameter).value_or(use.values[i]);
        }
    }
    return chain;
}

}  // namespace cleave
