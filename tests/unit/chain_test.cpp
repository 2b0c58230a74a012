// These tests cover parsing a chain file, and applying settings to a chain.

#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

constexpr std::string_view one_stage = "format = 1\n[[stage]]\nuse = 'average'\n";

Chain with_lines(std::string_view lines) {
    return chain_from(fmt::format("{}{}", one_stage, lines));
}

TEST_CASE("a chain's stages get names, inputs and values by default") {
    const Chain chain = with_lines(
        "[[stage]]\nname = 'soft'\nuse = 'average'\nparams = { radius = 2 }\n[[stage]]\nuse = "
        "'helpers.cl:difference'");
    CHECK(strings_of(chain.stages, &StageUse::name) == Strings{"average", "soft", "difference"});
    CHECK(chain.stages[0].inputs == Strings{"input"});
    CHECK(chain.stages[2].inputs == Strings{"soft", "input2"});
    CHECK(chain.stages[0].values == std::vector<Value>{1.0});
    CHECK(chain.stages[1].values == std::vector<Value>{2.0});
    CHECK(chain.inputs_needed() == 2);
    CHECK(chain.variant("").name == "auto");
}

TEST_CASE("a chain may be typed in any letter case and saved on Windows") {
    const Chain chain = chain_from(
        "\xEF\xBB\xBF"
        "Format = 1\r\n\r\n[[STAGE]]\r\nUse = 'ColorMap'\r\nparams = { Map = 'Magma', min = '2', MAX = "
        "'Auto' }\r\n");
    CHECK(chain.stages[0].name == "colormap");
    CHECK(chain.stages[0].values == std::vector<Value>{"magma", 2.0, AutomaticLimit{}});
}

TEST_CASE("each mistake in a chain is named, with its line") {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"parms = { radius = 2 }", "chain.toml:4: unknown key 'parms'; did you mean 'params'?"},
        {"params = { radus = 2 }", "chain.toml:4: unknown parameter 'radus'; did you mean 'radius'?"},
        {"params = { radius = 33 }", "chain.toml:4: radius = 33 is out of range; it must be from 0 to 32"},
        {"params = { radius = 1.5 }", "chain.toml:4: radius must be a whole number"},
        {"params = 3", "chain.toml:4: 'params' takes a table"},
        {"inputs = ['later']", "chain.toml:4: unknown earlier stage 'later'"},
        {"inputs = ['average']", "chain.toml:4: unknown earlier stage 'average'"},
        {"inputs = []", "chain.toml:4: 'average' takes 1 input(s), not 0"},
        {"name = 'input'", "chain.toml:4: a stage cannot be called 'input'"},
        {"name = 7", "chain.toml:4: 'name' takes text"},
        {"size = [3]", "chain.toml:4: 'size' takes [width, height]"},
        {"stands_in_for = 'input'", "chain.toml:4: 'stands_in_for'"},
        {"[[stage]]\nuse = 'average'", "chain.toml:5: two stages are called 'average'"},
        {"[[stage]]\nuse = 'cubc'", "chain.toml:5: unknown stage 'cubc'; did you mean 'cubic'?"},
        {"[[stage]]\nuse = 'absent.cl'", "chain.toml:5: "},
        {"[[stage]]\nname = 'x'", "chain.toml:4: 'use' is missing"},
        {"[[variant]]\nname = 'v'\nfuse = ['average']", "chain.toml:6: 'fuse' takes lists"},
        {"[[variant]]\nname = 'v'\nfuse = [['average'], ['average']]",
         "chain.toml:6: 'average' is fused twice"},
        {"[[stage]]\nuse = 'copy'\n[[variant]]\nname = 'v'\nfuse = [['copy', 'average']]",
         "chain.toml:8: only neighbours"},
        {"[[variant]]\nname = 'v'\n[[variant]]\nname = 'v'",
         "chain.toml:7: each variant needs a name of its own"},
        {"params = {", "chain.toml:4: "}};
    for (const auto& [lines, message] : mistakes) CHECK_THROWS_WITH(with_lines(lines), says(message));
    CHECK_THROWS_WITH(chain_from(""), says("chain.toml:1: 'format' is missing"));
    CHECK_THROWS_WITH(chain_from("format = 1"), says("at least one [[stage]]"));
    CHECK_THROWS_WITH(chain_from("format = 1\n[stage]\nuse = 'copy'"),
                      says("begin each stage with [[stage]]"));
}

TEST_CASE("a chain from a later release is refused for that, whatever keys it has") {
    CHECK_THROWS_WITH(chain_from("format = 2\nbuffers = 3"), says("format 2 needs a newer cleave"));
}

TEST_CASE("a chain past the limit is refused") {
    std::string text = "format = 1\n";
    for (std::size_t i = 0; i <= max_chain_length; ++i)
        text += fmt::format("[[stage]]\nuse = 'copy'\nname = 's{}'\n", i);
    CHECK_THROWS_WITH(chain_from(text), says("at most 256 stages"));
}

TEST_CASE("an input takes the place of its stand-in") {
    const Chain field = catalogue_with_chain().open("field");
    CHECK(with_inputs(field, 0).inputs_needed() == 0);
    CHECK(strings_of(with_inputs(field, 1).stages, &StageUse::name) ==
          Strings{"cubic", "colormap", "average"});
    CHECK(with_inputs(field, 1).stages[0].inputs == Strings{"input"});
}

TEST_CASE("a setting finds its stage, or says why it cannot") {
    Chain chain = with_lines("[[stage]]\nname = 'v1.5'\nuse = 'average'\n[[stage]]\nuse = 'cubic'");
    apply_setting(chain, "v1.5.radius = 4");
    apply_setting(chain, "a=-.75");
    CHECK(chain.stages[1].values[0] == Value(4.0));
    CHECK(chain.stages[2].values[0] == Value(-0.75));
    CHECK_THROWS_WITH(apply_setting(chain, "radius=2"), says("a parameter of average and v1.5"));
    CHECK_THROWS_WITH(apply_setting(chain, "a=-0,75"), says("write decimals with a point"));
    CHECK_THROWS_WITH(apply_setting(chain, "a=nan"), says("must be a number"));
    CHECK_THROWS_AS(apply_setting(chain, "a"), UsageError);
}

}  // namespace
}  // namespace cleave
