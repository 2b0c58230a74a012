#include "pipeline/edits.hpp"

#include <random>
#include <regex>

#include "pipeline/chain_text.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

struct Editing {
    explicit Editing(std::string file)
        : text(std::move(file)),
          catalogue(catalogue_with_chain(text)),
          chain(with_texts(catalogue.open("chain.toml"), text)) {}

    Editing& operator<<(const Edit& edit) {
        chain = edited(chain, edit, catalogue);
        return *this;
    }
    std::string saved() const { return chain_text(chain, text, std::identity{}); }
    bool reopens() const { return same_chain(catalogue.parse(saved(), "chain.toml"), chain); }
    std::string wiring() const {
        return fmt::format("{}", fmt::join(names_of(chain.steps,
                                                    [](const Step& step) {
                                                        return fmt::format("{}({})", step.name,
                                                                           fmt::join(step.inputs, ","));
                                                    }),
                                           " "));
    }

    std::string text;
    Catalogue catalogue;
    Chain chain;
};

std::string commented() {
    return read_file(CLEAVE_FIXTURES "/commented.toml", 1 << 20);
}

TEST_CASE("edits keep the flow through the chain") {
    Editing e("format = 1\n[[stage]]\nuse = 'average'\n[[stage]]\nuse = 'shift.cl'\n");
    CHECK((e << edit::Add{"average"}).wiring() == "average(input) shift(average) average_2(shift)");
    CHECK((e << edit::MoveUp{"shift"}).wiring() == "shift(input) average(shift) average_2(average)");
    CHECK((e << edit::Add{"helpers.cl:difference"} << edit::Remove{"average_2"}).wiring() ==
          "shift(input) average(shift) difference(average,input)");
    CHECK((e << edit::Rewire{"difference", 1, "shift"}).chain.steps[2].inputs == Names{"average", "shift"});
    CHECK_THROWS_WITH((e << edit::Rewire{"shift", 0, "average"}), says("earlier"));
    CHECK_THROWS_WITH(e << edit::MoveUp{"shift"}, says("cannot go before"));
    CHECK_THROWS_WITH(e << edit::Remove{"shift"} << edit::Remove{"average"} << edit::Remove{"difference"},
                      says("needs a stage"));
}

TEST_CASE("a bypassed stage passes its first input on") {
    Editing e("format = 1\n[[stage]]\nuse = 'average'\n[[stage]]\nuse = 'shift.cl'\n");
    const auto running = [&] {
        return names_of(without_bypassed(e.chain, e.catalogue.stage("copy")).steps,
                        [](const Step& step) { return step.stage->name + ":" + step.inputs[0]; });
    };
    e << edit::Bypass{"average", true};
    CHECK(running() == Names{"shift:input"});
    e << edit::Bypass{"shift", true};
    CHECK(running() == Names{"copy:input"});
    e << edit::Bypass{"average", false};
    CHECK(running() == Names{"average:input"});
}

TEST_CASE("saving changes only what was edited") {
    Editing e(commented());
    CHECK(e.saved() == e.text);
    std::string expected = e.text;
    const auto expect = [&](const std::string& from, const std::string& to) {
        expected.replace(expected.find(from), from.size(), to);
        CHECK(e.saved() == expected);
    };
    e << edit::Set{"größe", "radius", 7.0};
    expect("Radius = 2 }", "Radius = 7 }");
    e << edit::Set{"colormap", "map", "gray"};
    expect("'magma'", "\"gray\"");
    e << edit::Set{"colormap", "max", 0.5};
    expect("# warm\n", "# warm\nmax = 0.5\n");
    e << edit::Set{"cubic", "a", -1.0};
    expect("params.a = -0.75", "params.a = -1");
    e << edit::Bypass{"colormap", true};
    expect("use = \"colormap\"\n", "use = \"colormap\"\nbypass = true\n");
}

TEST_CASE("a stage's comments move with it") {
    Editing e(commented());
    const std::string saved = (e << edit::MoveUp{"colormap"}).saved();
    CHECK(saved.find("# Then colour") < saved.find("# First, soften"));
    CHECK(saved.find("# Then colour") > saved.find("# A chain"));
}

TEST_CASE("whatever is done to a chain, and however its file is written, what is saved reopens") {
    const std::string windows = "\xEF\xBB\xBF" + std::regex_replace(commented(), std::regex("\n"), "\r\n");
    const std::string one_array =
        "format = 1\nstage = [\n  {use = 'average'},  # Don't \"soften\"\n  {use = 'colormap', params = "
        "{}},\n]";
    std::minstd_rand random;
    for (int round = 0; round < 45; ++round) {
        Editing e(std::array{commented(), windows, one_array}.at(round % 3));
        const bool removes = round % 2 == 0;
        for (int count = 0; count < 8; ++count) {
            const std::size_t index = random() % e.chain.steps.size();
            const Step step = e.chain.steps[index];
            const auto kind = random() % 6;
            if (kind == 0)
                e << edit::Add{std::array{"average", "shift.cl", "helpers.cl:difference", "parameters.cl"}.at(
                    random() % 4)};
            if (kind == 1 && removes && e.chain.steps.size() > 1) e << edit::Remove{step.name};
            if (kind == 2 && can_move_up(e.chain, index)) e << edit::MoveUp{step.name};
            if (kind == 3) e << edit::Bypass{step.name, !step.bypassed};
            if (kind == 4)
                e << edit::Rewire{step.name, 0, index == 0 ? "input" : e.chain.steps[random() % index].name};
            for (const Parameter& p : step.stage->parameters)
                if (kind == 5)
                    e << edit::Set{step.name, p.name,
                                   p.parse(!p.choices.empty() ? p.choices.back()
                                           : p.bounds         ? to_text(p.bounds->high)
                                                              : "0.125")};
            CAPTURE(e.saved());
            REQUIRE(e.reopens());
        }
        for (const std::string_view line : split(e.text, "\r\n"))
            if (const auto mark = line.find('#');
                mark != std::string_view::npos && (!removes || line.find("apart") != std::string_view::npos))
                CHECK_THAT(e.saved(), says(std::string(line.substr(mark))));
    }
}

TEST_CASE("a chain that the user has rearranged still takes its file's other keys at a reload") {
    const std::string stages = "\n[[stage]]\nuse = \"average\"\n";
    const Editing was("format = 1" + stages),
        now("format = 1\nabout = \"new\"\ninput = \"grid\"\nanswers = \"cuts\"" + stages);
    const Chain mine = edited(was.chain, edit::Add{"sobel"}, was.catalogue);
    const Chain merged = with_merged_values(mine, was.chain, mine, now.chain);
    CHECK(merged.steps.size() == 2);
    CHECK(merged.about == "new");
    CHECK(merged.input_kind == InputKind::Grid);
    CHECK(merged.answers == "cuts");
}

TEST_CASE("a work-group of the wrong kind is refused with its line") {
    CHECK_THROWS_WITH(Editing("format = 1\n[[stage]]\nuse = \"sobel\"\n[[variant]]\nname = "
                              "\"a\"\ngroup_sizes = { sobel = 2020-01-01 }"),
                      says("chain.toml:6: "));
}

}  // namespace
}  // namespace cleave
