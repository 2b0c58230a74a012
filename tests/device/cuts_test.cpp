// These tests check that cuts do not change a chain's picture.

#include <random>

#include "chain/edits.hpp"
#include "core/image/image_view.hpp"
#include "device/engine_fixture.hpp"
#include "engine/comparison.hpp"

namespace cleave {
namespace {

class RandomPicker {
public:
    explicit RandomPicker(unsigned seed) : random_(seed) {}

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
        // `flow` gives data and `vectors` needs it, so most chains with either would be errors.
        return stage->inputs.empty() || stage->last().size || name == "flow" || name == "vectors";
    });
    filters.insert(filters.end(), {CLEAVE_FIXTURES "/shift.cl", CLEAVE_FIXTURES "/helpers.cl:difference",
                                   CLEAVE_FIXTURES "/parameters.cl"});
    return filters;
}

Chain random_chain(RandomPicker& picker, const Catalogue& catalogue, const Strings& filters) {
    Chain chain = catalogue.open(picker.among(filters));
    for (std::size_t more = 2 + picker.below(3); more > 0; --more)
        chain = edited(chain, edit::Add{picker.among(filters)}, catalogue.stage_finder());
    Strings earlier{"input"};
    for (StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.inputs.size(); ++i)
            if (i > 0 || picker.below(6) == 0) use.inputs[i] = picker.among(earlier);
        earlier.push_back(use.name);
    }
    return chain;
}

/// Returns a variant with random cuts. It never fuses a plain kernel. It fuses at most two stages that read
/// neighbouring pixels, to keep compile times short.
Variant random_cuts(RandomPicker& picker, const Chain& chain) {
    const auto is_plain = [](const StageUse& use) {
        return std::ranges::any_of(use.stage->passes,
                                   [](const auto& pass) { return pass->is_plain() || pass->size; });
    };
    std::vector<Strings> runs;
    int gathers = 0;
    for (std::size_t i = 0; i < chain.stages.size(); ++i) {
        const StageUse& use = chain.stages[i];
        const int own = is_in_word_list(use.stage->name,
                                        "blend colormap copy dither hue levels luminance lut scale threshold")
                            ? 0
                            : 1;
        gathers += own;
        if (i == 0 || is_plain(use) || is_plain(chain.stages[i - 1]) || gathers > 2 || picker.below(4) == 0) {
            runs.emplace_back();
            gathers = own;
        }
        runs.back().push_back(use.name);
    }
    return {"random", "", runs};
}

TEST_CASE("a random chain gives the same picture however it is cut") {
    EngineFixture fixture;
    const Strings filters = filters_of(fixture.catalogue);
    const auto draw = [&](const Request& request) { return fixture.render(request); };
    for (unsigned seed = 1; seed <= 12; ++seed) {
        RandomPicker picker(seed);
        const Size size{picker.side(), picker.side()};
        Request cut{random_chain(picker, fixture.catalogue, filters), {test_picture(size)}};
        if (seed % 2 == 0) cut.inputs[0].image = ImageHandle(luminance(*cut.inputs[0].image));
        cut.chain.variants = {
            {"cut", "", std::vector<Strings>{}}, automatic_variant(), random_cuts(picker, cut.chain)};
        for (const std::string variant : {"auto", "random"}) {
            Request other = cut;
            other.variant = variant;
            const Difference difference = compare_with(cut, draw(other), fixture.engine, draw);
            CAPTURE(seed, variant, strings_of(cut.chain.stages, &StageUse::name), difference.x, difference.y,
                    difference.actual, difference.expected);
            CHECK(difference.agrees());
        }
    }
}

}  // namespace
}  // namespace cleave
