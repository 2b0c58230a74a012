#include <random>

#include "chain/edits.hpp"
#include "core/image/image_view.hpp"
#include "device/rig.hpp"
#include "engine/comparison.hpp"

namespace cleave {
namespace {

class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    std::size_t below(std::size_t count) { return random_() % count; }
    int side() { return std::array{1, 2, 17, 33, 70}.at(below(5)); }

    template <typename Items>
    const auto& among(const Items& items) {
        return items[below(items.size())];
    }

private:
    std::mt19937 random_;
};

Strings filters_of(const Catalogue& catalogue) {
    Strings filters = catalogue.stage_names();
    std::erase_if(filters, [&](const std::string& name) {
        const auto stage = catalogue.stage(name);
        return stage->inputs.empty() || stage->last().size;
    });
    filters.insert(filters.end(), {CLEAVE_FIXTURES "/shift.cl", CLEAVE_FIXTURES "/helpers.cl:difference",
                                   CLEAVE_FIXTURES "/parameters.cl"});
    return filters;
}

Chain random_chain(Dice& dice, const Catalogue& catalogue, const Strings& filters) {
    Chain chain = catalogue.open(dice.among(filters));
    for (std::size_t more = 2 + dice.below(3); more > 0; --more)
        chain = edited(chain, edit::Add{dice.among(filters)}, catalogue.stage_finder());
    Strings earlier{"input"};
    for (StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.inputs.size(); ++i)
            if (i > 0 || dice.below(6) == 0) use.inputs[i] = dice.among(earlier);
        earlier.push_back(use.name);
    }
    return chain;
}

/// Plain kernels cannot be fused, and a few reads of reads are enough to compile.
Variant random_cuts(Dice& dice, const Chain& chain) {
    const auto is_plain = [](const StageUse& use) {
        return std::ranges::any_of(use.stage->passes,
                                   [](const auto& pass) { return pass->is_plain() || pass->size; });
    };
    std::vector<Strings> runs;
    int gathers = 0;
    for (std::size_t i = 0; i < chain.stages.size(); ++i) {
        const StageUse& use = chain.stages[i];
        const int own = use.stage->last().is_pointwise() && use.stage->passes.size() == 1 ? 0 : 1;
        gathers += own;
        if (i == 0 || is_plain(use) || is_plain(chain.stages[i - 1]) || gathers > 2 || dice.below(4) == 0) {
            runs.emplace_back();
            gathers = own;
        }
        runs.back().push_back(use.name);
    }
    return {"random", "", runs};
}

TEST_CASE("a random chain gives the same picture however it is cut") {
    Rig rig;
    const Strings filters = filters_of(rig.catalogue);
    const auto draw = [&](const Request& request) { return rig.render(request); };
    for (unsigned seed = 1; seed <= 12; ++seed) {
        Dice dice(seed);
        const Size size{dice.side(), dice.side()};
        Request cut{random_chain(dice, rig.catalogue, filters), {test_picture(size)}};
        if (seed % 2 == 0) cut.inputs[0].image = ImageHandle(luminance(*cut.inputs[0].image));
        cut.chain.variants = {
            {"cut", "", std::vector<Strings>{}}, automatic_variant(), random_cuts(dice, cut.chain)};
        for (const std::string variant : {"auto", "random"}) {
            Request other = cut;
            other.variant = variant;
            const Difference difference = compare_with(cut, draw(other), rig.engine, draw);
            CAPTURE(seed, variant, names_of(cut.chain.stages, &StageUse::name), difference.x, difference.y,
                    difference.actual, difference.expected);
            CHECK(difference.agrees());
        }
    }
}

}  // namespace
}  // namespace cleave
