// These tests cover the edits that wire a chain as a graph, and those that add and remove presets.

#include "chain/differences.hpp"
#include "chain/edits.hpp"
#include "chain/file/chain_writer.hpp"
#include "chain/merge.hpp"
#include "chain/preset_edits.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

Chain chain_after(const std::string& text, const std::vector<Edit>& edits) {
    const Catalogue catalogue = catalogue_with_chain(text);
    Chain chain = with_texts(catalogue.open("chain.toml"), text);
    for (const Edit& edit : edits) chain = edited(chain, edit, catalogue.stage_finder());
    return chain;
}

std::string text_after(const std::string& text, const std::vector<Edit>& edits) {
    return chain_text(chain_after(text, edits), text,
                      [](const std::string& path, const std::string&) { return path; });
}

/// Describes the wiring after the edits, and checks that saving keeps it.
std::string wires_after(const std::string& text, const std::vector<Edit>& edits) {
    const Chain chain = chain_after(text, edits);
    CHECK(same_chain(chain_from(text_after(text, edits)), chain));
    const auto describe = [](const StageUse& use) {
        return fmt::format("{}({})", use.name, fmt::join(use.input_texts(), ","));
    };
    return fmt::format("{}", fmt::join(strings_of(chain.stages, describe), " "));
}

constexpr const char* two_branches = R"(format = 1
stage = [
  { name = "a", use = "average" },
  { name = "b", use = "average" },
  { name = "c", use = "average", inputs = "input" },
  { name = "d", use = "average" },
  { name = "e", use = "helpers.cl:difference", inputs = ["b", "d[-1]"] },
]
)";

constexpr const char* with_a_preset = R"(format = 1
[[stage]]
use = "average"  # smooth

[[stage]]
use = "colormap"

# For noisy pictures.
[[preset]]
name = "soft"
params = { radius = 9, map = "gray" }
)";

TEST_CASE("a wire from a later stage moves that stage forward, with what it needs") {
    CHECK(wires_after(two_branches, {edit::Rewire{"a", 0, "d"}}) == "c(input) d(c) a(d) b(a) e(b,d[-1])");
    CHECK(wires_after(two_branches, {edit::Rewire{"b", 0, "c"}}) == "a(input) c(input) b(c) d(c) e(b,d[-1])");
    CHECK_THROWS_WITH(chain_after(two_branches, {edit::Rewire{"a", 0, "e"}}), says("loop"));
    CHECK_THROWS_WITH(chain_after(two_branches, {edit::Rewire{"a", 0, "a"}}), says("itself"));
    CHECK_THROWS_WITH(chain_after(two_branches, {edit::Disconnect{"e"}}), says("needs that input"));
}

TEST_CASE("a stage can be put into a wire, or start a branch") {
    CHECK(wires_after(two_branches, {edit::Insert{"copy", "d"}}) ==
          "a(input) b(a) c(input) d(c) copy(d) e(b,copy[-1])");
    CHECK(wires_after(two_branches, {edit::Insert{"copy", "input"}}) ==
          "copy(input) a(copy) b(a) c(copy) d(c) e(b,d[-1])");
    CHECK(wires_after(two_branches, {edit::Add{"copy", "a"}}) ==
          "a(input) b(a) c(input) d(c) e(b,d[-1]) copy(a)");
}

TEST_CASE("a stage that is put after an input also follows the stage that stands in for it") {
    const std::string series = catalogue_with_chain().text_of("series");
    for (const std::string after : {"input", "packets"})
        CHECK(wires_after(series, {edit::Insert{"scale", after}}) ==
              "packets() scale(packets) cubic(scale) colormap(cubic) average(colormap) plot(scale,average)");
}

TEST_CASE("a new preset holds every value, and is written after the file's own") {
    const std::string name = "my \"best\" ## 100%";
    const std::string text = text_after(
        with_a_preset,
        {edit::Set{"average", "radius", 4.0}, edit::AddPreset{name}, edit::Set{"colormap", "max", 0.5}});
    CHECK_THAT(text, says("# smooth") && says("# For noisy pictures.\n[[preset]]\nname = \"soft\""));
    Chain chain = chain_from(text);
    REQUIRE(strings_of(chain.presets, &Preset::name) == Strings{"soft", name});
    apply_preset(chain, name);
    const Chain then = chain_after(with_a_preset, {edit::Set{"average", "radius", 4.0}});
    CHECK(std::ranges::equal(chain.stages, then.stages, {}, &StageUse::values, &StageUse::values));
    CHECK(chain.current_preset() == name);
    CHECK_THROWS_WITH(chain_after(with_a_preset, {edit::AddPreset{"Soft"}}), says("already"));
    CHECK_THROWS_WITH(chain_after(with_a_preset, {edit::AddPreset{" "}}), says("needs a name"));
}

TEST_CASE("a preset goes with its comment, and a stage's values go with the stage") {
    CHECK(text_after(with_a_preset, {edit::RemovePreset{"soft"}}) ==
          std::string(with_a_preset, std::string_view(with_a_preset).find("\n# For")));
    CHECK(text_after(with_a_preset, {edit::AddPreset{"new"}, edit::RemovePreset{"new"}}) == with_a_preset);
    CHECK_THAT(text_after(with_a_preset, {edit::Remove{"average"}}), says("params = { map = \"gray\" }"));
    // With two stages that have a radius, the preset must say which it means.
    const Chain twice = chain_from(text_after(with_a_preset, {edit::Add{"average"}}));
    CHECK(*value_in(twice.presets[0], {"average", "radius"}) == Value(9.0));
    const Chain retaken =
        chain_from(text_after(with_a_preset, {edit::RemovePreset{"soft"}, edit::AddPreset{"soft"}}));
    CHECK(same_preset(retaken.presets[0],
                      chain_after(with_a_preset,
                                  {edit::AddPreset{"x"}, edit::RemovePreset{"soft"}, edit::AddPreset{"soft"}})
                          .presets[1]));
}

TEST_CASE("presets are merged by name") {
    const Chain base = chain_from(with_a_preset);
    const Chain theirs =
        chain_from(std::string(with_a_preset) + "[[preset]]\nname = 'hard'\nparams.radius = 0\n");
    const auto both_ways = [&](const std::vector<Edit>& edits) {
        const Chain mine = chain_after(with_a_preset, edits);
        return std::pair(merged(base, mine, theirs, MergeSide::Mine, std::identity{}),
                         merged(base, mine, theirs, MergeSide::Theirs, std::identity{}));
    };
    const auto [mine, now] = both_ways({edit::AddPreset{"new"}, edit::RemovePreset{"soft"}});
    CHECK(strings_of(now.presets, &Preset::name) == Strings{"hard", "new"});
    CHECK(same_chain(mine, now));
    const auto [clashing, kept] = both_ways({edit::AddPreset{"hard"}});
    CHECK(differences(clashing, kept) == Strings{"The preset hard had other values in your edits"});
}

}  // namespace
}  // namespace cleave
