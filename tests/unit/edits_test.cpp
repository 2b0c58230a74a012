// These tests cover editing and merging chains, and that saving keeps a file's text.

#include "chain/edits.hpp"

#include <random>
#include <regex>

#include "chain/differences.hpp"
#include "chain/file/chain_writer.hpp"
#include "chain/merge.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

struct EditFixture {
    explicit EditFixture(std::string file)
        : text(std::move(file)),
          catalogue(catalogue_with_chain(text)),
          chain(with_texts(catalogue.open("chain.toml"), text)) {}

    EditFixture& operator<<(const Edit& edit) {
        chain = edited(chain, edit, catalogue.stage_finder());
        return *this;
    }
    std::string saved() const {
        return chain_text(chain, text, [](const std::string& path, const std::string&) { return path; });
    }
    bool reopens() const { return same_chain(catalogue.parse(saved(), "chain.toml"), chain); }
    std::string wiring() const {
        return fmt::format("{}", fmt::join(strings_of(chain.stages,
                                                      [](const StageUse& use) {
                                                          return fmt::format("{}({})", use.name,
                                                                             fmt::join(use.inputs, ","));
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

constexpr std::string_view scattered = R"(format = 1
about = """
# No comment"""
[[Stage]]
  use = 'average'
[[variant]]
  name = 'v'
  fuse = [['AVERAGE', 'colormap']]
  group_sizes.Colormap = '16x4'
[Stage.params]
  radius = 2
[governor]
  resolution = 0.5
[[Stage]]
  use = 'colormap'
  inputs = 'Average'
  'params' . max = 30.1)";

TEST_CASE("edits keep the flow through the chain") {
    EditFixture e("format = 1\n[[stage]]\nuse = 'average'\n[[stage]]\nuse = 'shift.cl'\n");
    CHECK((e << edit::Add{"average"}).wiring() == "average(input) shift(average) average_2(shift)");
    CHECK((e << edit::MoveUp{"shift"}).wiring() == "shift(input) average(shift) average_2(average)");
    CHECK((e << edit::Add{"helpers.cl:difference"} << edit::Remove{"average_2"}).wiring() ==
          "shift(input) average(shift) difference(average,input)");
    CHECK((e << edit::Rewire{"difference", 1, "shift"}).chain.stages[2].inputs ==
          Strings{"average", "shift"});
    CHECK_THROWS_WITH((e << edit::Rewire{"shift", 0, "average"}), says("earlier"));
    CHECK_THROWS_WITH(e << edit::MoveUp{"shift"}, says("cannot go before"));
    CHECK_THROWS_WITH(e << edit::Remove{"shift"} << edit::Remove{"average"} << edit::Remove{"difference"},
                      says("needs a stage"));
}

TEST_CASE("a bypassed stage passes its first input on") {
    EditFixture e("format = 1\n[[stage]]\nuse = 'average'\n[[stage]]\nuse = 'shift.cl'\n");
    const auto running = [&] {
        return strings_of(without_bypassed(e.chain, e.catalogue.stage("copy")).stages,
                          [](const StageUse& use) { return use.stage->name + ":" + use.inputs[0]; });
    };
    e << edit::Bypass{"average", true};
    CHECK(running() == Strings{"shift:input"});
    e << edit::Bypass{"shift", true};
    CHECK(running() == Strings{"copy:input"});
    e << edit::Bypass{"average", false};
    CHECK(running() == Strings{"average:input"});
}

TEST_CASE("saving changes only what was edited") {
    EditFixture e(commented());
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

TEST_CASE("saving changes only the changed value, in any spelling") {
    const std::string text = GENERATE(
        std::string(scattered),
        std::string("format = 1\nstage = [  # all\n  # soft\n  {use='average', params={radius = 2}},  # one\n"
                    "  {use = 'colormap', params.max = 30.1}\n]\nvariant = [{name = 'v'}]  # two\n"),
        std::string(
            "\xEF\xBB\xBFstage = [{name = 'größe', use = 'cubic'}, {use = 'average', params.radius = 2}\r\n"
            ", {use = 'colormap', params = {max = 30.1}}]\nformat = 1"));
    const auto with = [&](const std::string& from, const std::string& to) {
        return std::string(text).replace(text.find(from), from.size(), to);
    };
    CHECK(EditFixture(text).saved() == text);
    CHECK((EditFixture(text) << edit::Set{"average", "radius", 7.0}).saved() ==
          with("radius = 2", "radius = 7"));

    EditFixture added(text);
    added << edit::Set{"colormap", "min", 0.25} << edit::Bypass{"colormap", true};
    CHECK(added.reopens());
    const std::regex new_pairs(R"((, |\n  )((params\.)?min = 0.25|bypass = true))");
    CHECK(std::regex_replace(added.saved(), new_pairs, "") == text);

    EditFixture bypassed((EditFixture(text) << edit::Bypass{"average", true}).saved());
    CHECK((bypassed << edit::Bypass{"average", false}).saved() == text);
}

TEST_CASE("stages in one array move with their comments") {
    EditFixture e(
        "format = 1\nstage = [\n  # soft\n  {use = 'average'},  # one\n  {use = 'sobel'}  # two\n]\n");
    CHECK((e << edit::MoveUp{"sobel"} << edit::Add{"copy"}).saved() ==
          "format = 1\nstage = [\n  {use = 'sobel'},  # two\n  # soft\n  {use = 'average'},  # one\n"
          "  { use = \"copy\" },\n]\n");
}

TEST_CASE("a stage from a file in another spelling keeps its keys and comments") {
    const Strings spellings{"format = 1\n[[stage]]\nuse = 'sobel'\n",
                            "format = 1\nstage = [{use = 'sobel'}]\n",
                            "format = 1\nSTAGE = [\r\n  {use = 'sobel'},\r\n]\r\n"};
    const EditFixture from(GENERATE(
        std::string("format = 1\n# half\n[[Stage]]\nuse = 'cubic'\nsize = [9, 9]\n[Stage.params]\na = -1\n"),
        std::string("format = 1\nstage = [\n{use = 'cubic', size = [9, 9], params.a = -1}  # half\n]")));
    for (const std::string& spelling : spellings) {
        EditFixture to(spelling);
        to.chain.stages.push_back(from.chain.stages[0]);
        CAPTURE(to.saved());
        CHECK(to.reopens());
        CHECK_THAT(to.saved(), says("# half"));
    }
}

TEST_CASE("a variant's work-groups change one by one") {
    EditFixture e{std::string(scattered)};
    Variant variant = e.chain.variants[0];
    variant.group_sizes["average"] = {8, 8};
    CHECK_THAT((e << edit::SetVariant{variant}).saved(),
               says("group_sizes.Colormap = '16x4'\n  group_sizes.average = [8, 8]\n"));
    variant.group_sizes.clear();
    CHECK_THAT((e << edit::SetVariant{variant}).saved(), !says("group_sizes"));
}

TEST_CASE("a variant's schedule is saved, and forgets a stage that is removed") {
    EditFixture e{std::string(scattered)};
    Variant variant = e.chain.variants[0];
    variant.schedule["average"] = Placement::Local;
    CHECK_THAT((e << edit::SetVariant{variant}).saved(), says("average = \"local\""));
    CHECK(e.reopens());
    CHECK(EditFixture(e.saved()).chain.variants[0].schedule == variant.schedule);
    CHECK_THAT((e << edit::Remove{"average"}).saved(), !says("schedule"));
}

TEST_CASE("a stage's comments move with it") {
    EditFixture e(commented());
    const std::string saved = (e << edit::MoveUp{"colormap"}).saved();
    CHECK(saved.find("# Then colour") < saved.find("# First, soften"));
    CHECK(saved.find("# Then colour") > saved.find("# A chain"));
}

TEST_CASE("whatever is done to a chain, and however its file is written, what is saved reopens") {
    const std::string windows = "\xEF\xBB\xBF" + std::regex_replace(commented(), std::regex("\n"), "\r\n");
    const std::string one_array =
        "format = 1\nstage = [\n  {use = 'average'},  # Don't \"soften\"\n  {use = 'colormap', params = "
        "{}},\n]";
    const std::string one_line =
        "format = 1\nStage = [{use = 'average', params.radius = 2}, {use = 'colormap'}]\n";
    std::minstd_rand random;
    for (int round = 0; round < 50; ++round) {
        EditFixture e(
            std::array{commented(), windows, one_array, one_line, std::string(scattered)}.at(round % 5));
        const bool removes = round % 2 == 0;
        for (int count = 0; count < 8; ++count) {
            const std::size_t index = random() % e.chain.stages.size();
            const StageUse use = e.chain.stages[index];
            const auto kind = random() % 6;
            if (kind == 0)
                e << edit::Add{std::array{"average", "shift.cl", "helpers.cl:difference", "parameters.cl"}.at(
                    random() % 4)};
            if (kind == 1 && removes && e.chain.stages.size() > 1) e << edit::Remove{use.name};
            if (kind == 2 && can_move_up(e.chain, index)) e << edit::MoveUp{use.name};
            if (kind == 3) e << edit::Bypass{use.name, !use.bypassed};
            if (kind == 4)
                e << edit::Rewire{use.name, 0, index == 0 ? "input" : e.chain.stages[random() % index].name};
            for (const Parameter& p : use.stage->parameters)
                if (kind == 5)
                    e << edit::Set{use.name, p.name,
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
    const EditFixture was("format = 1" + stages),
        now("format = 1\nabout = \"new\"\ninput = \"grid\"\nanswers = \"cuts\"" + stages);
    const Chain mine = edited(was.chain, edit::Add{"sobel"}, was.catalogue.stage_finder());
    const Chain both = merged(was.chain, mine, now.chain, MergeSide::Mine, std::identity{});
    CHECK(both.stages.size() == 2);
    CHECK(both.about == "new");
    CHECK(both.input_kind == InputKind::Grid);
    CHECK(lesson_info_of(both).answers == "cuts");
}

/// Returns a chain of `average` stages. Each word is a stage's name, optionally followed by a colon and its
/// input.
std::string chain_of_averages(std::string_view words) {
    std::string text = "format = 1\n";
    for (const std::string_view word : split(words, " ")) {
        const auto parts = split(word, ":");
        text += fmt::format("[[stage]]\nuse = 'average'\nname = '{}'\n", parts[0]);
        if (parts.size() > 1) text += fmt::format("inputs = '{}'\n", parts[1]);
    }
    return text;
}

TEST_CASE("two arrangements of stages are merged, and the chosen side wins a clash") {
    struct Case {
        Edit edit;
        std::string file, if_file_wins, if_panel_wins;
    };
    const Case c = GENERATE(
        Case{edit::MoveUp{"c"}, "a x b c", "a(input) x(a) c(x) b(c)"},
        Case{edit::MoveUp{"c"}, "a b c x", "a(input) c(a) b(c) x(b)"},
        Case{edit::Remove{"b"}, "a b x c", "a(input) x(a) c(x)"},
        Case{edit::Remove{"b"}, "b a c", "a(input) c(a)"},
        Case{edit::Add{"sobel"}, "a b c x", "a(input) b(a) c(b) x(c) sobel(x)"},
        Case{edit::Rewire{"c", 0, "a"}, "x a b c", "x(input) a(x) b(a) c(a)"},
        Case{edit::Rewire{"c", 0, "a"}, "z b c", "z(input) b(z) c(z)"},
        Case{edit::MoveUp{"b"}, "a b x:input c:b", "b(input) x(input) a(b) c(a)"},
        Case{edit::Rewire{"c", 0, "a"}, "a b c:input", "a(input) b(a) c(input)", "a(input) b(a) c(a)"},
        Case{edit::Remove{"a"}, "a b c x:a", "a(input) b(a) c(b) x(a)", "b(input) c(b) x(input)"},
        Case{edit::MoveUp{"b"}, "a c b", "a(input) c(a) b(c)", "b(input) a(b) c(a)"},
        Case{edit::Rewire{"c", 0, "a"}, "b c a", "b(input) c(b) a(c)", "a(input) b(a) c(a)"});
    CAPTURE(c.file);
    const EditFixture base(chain_of_averages("a b c"));
    const Chain mine = edited(base.chain, c.edit, base.catalogue.stage_finder());
    for (const MergeSide winner : {MergeSide::Theirs, MergeSide::Mine}) {
        EditFixture file(chain_of_averages(c.file));
        file.chain = merged(base.chain, mine, file.chain, winner, std::identity{});
        CHECK(file.wiring() ==
              (winner == MergeSide::Mine && !c.if_panel_wins.empty() ? c.if_panel_wins : c.if_file_wins));
        CHECK(file.reopens());
    }
}

TEST_CASE("cuts made in the panel are joined with a file's new variant and stages") {
    const std::string stages = chain_of_averages("a b c");
    const EditFixture base(stages);
    const Chain mine =
        edited(base.chain, edit::SetVariant{{"custom", "", std::vector<Strings>{Strings{"a", "b", "c"}}}},
               base.catalogue.stage_finder());
    EditFixture file(chain_of_averages("a b x c") + "[[variant]]\nname = 'theirs'\n");
    file.chain = merged(base.chain, mine, file.chain, MergeSide::Theirs, std::identity{});
    CHECK(strings_of(file.chain.variants, &Variant::name) == Strings{"theirs", "custom"});
    CHECK(file.chain.variant("custom").fuse == std::vector<Strings>{Strings{"a", "b"}});
    CHECK(file.reopens());
}

TEST_CASE("a work-group of the wrong kind is refused with its line") {
    CHECK_THROWS_WITH(EditFixture("format = 1\n[[stage]]\nuse = \"sobel\"\n[[variant]]\nname = "
                                  "\"a\"\ngroup_sizes = { sobel = 2020-01-01 }"),
                      says("chain.toml:6: "));
}

}  // namespace
}  // namespace cleave
