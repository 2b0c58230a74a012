// These tests cover the launches and buffers that the planner chooses.

#include "plan/plan.hpp"

#include "compiler/graph/graph_builder.hpp"
#include "compiler/graph/shrinking.hpp"
#include "compiler/schedule/planner.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

struct PlanFixture {
    explicit PlanFixture(const std::string& pipeline, const std::string& text = {})
        : catalogue(catalogue_with_chain(text)), chain(with_inputs(catalogue.open(pipeline), 1)) {}

    Graph graph() const {
        Graph result = graph_up_to(make_graph(chain, std::array{input}, sizing, catalogue), stage);
        for (Node& node : result) std::ranges::replace_if(node.values(), follows_range, Value(0.0));
        return result;
    }
    Plan plan(const std::string& variant = {}) const {
        CodeCache code(catalogue);
        return make_plan(graph(), chain.variant(variant), options, code);
    }
    Strings kernels(const std::string& variant = {}) const {
        return strings_of(plan(variant).launches, &Launch::name);
    }

    Catalogue catalogue;
    Chain chain;
    InputShape input{{480, 270}};
    OutputSizing sizing;
    std::string stage;
    PlanOptions options{.sink = Sink::Rgba8Buffer};
};

std::string source_of(const Launch& launch) {
    return std::string(launch.kernel().code.source.text());
}

std::string chain_of(const Strings& stages) {
    std::string text = "format = 1\n";
    for (const std::string& stage : stages)
        text += fmt::format("[[stage]]\nname = 's{}'\nuse = '{}'\n", text.size(), stage);
    return text;
}

TEST_CASE("a stage is not fused where that would keep another from running in lanes") {
    CHECK(PlanFixture("chain.toml", chain_of({"median", "dither"})).kernels() ==
          Strings{"median_to_dither_generated"});
    CHECK(PlanFixture("chain.toml", chain_of({"median", "jumps.cl"})).kernels() ==
          Strings{"median_generated", "jumps_generated"});
}

TEST_CASE("field is three launches or one, in the shape asked for") {
    PlanFixture p("field");
    CHECK(p.kernels() == Strings{"cubic_cpu", "colormap_cpu", "average_cpu"});
    CHECK(p.kernels("fused") == Strings{"field_cpu"});
    CHECK(p.plan("fused").launches[0].stages == Strings{"cubic", "colormap", "average"});
    CHECK(p.plan("fused").buffers.size() == 2);
    p.options.shape = shape_named("gpu");
    CHECK(p.kernels("fused") == Strings{"field_gpu"});
    p.options.max_group_size = 64;
    CHECK(p.kernels("fused") == Strings{"cubic_to_average_generated"});
    CHECK(p.plan("fused").launches[0].kernel().group_size == std::array<std::size_t, 2>{32, 2});
}

TEST_CASE("a GPU's tuned kernels can be sliced, and its shapes differ only in their tiles") {
    PlanFixture p("field");
    const auto launch_in = [&](std::string_view shape) {
        p.options.shape = shape_named(shape);
        return p.plan("fused").launches.at(0).kernel();
    };
    CHECK(launch_in("gpu").grouping.tile == Size{126, 8});
    CHECK(launch_in("gpu-tall").grouping.tile == Size{126, 32});
    CHECK((launch_in("gpu").code.source == launch_in("gpu-tall").code.source));
    apply_setting(p.chain, "radius=32");
    CHECK(launch_in("gpu").grouping.tile == Size{64, 64});
    for (const std::string variant : {"split", "fused"})
        for (const Launch& launch : p.plan(variant).launches)
            CHECK(launch.kernel().slicing == KernelCall::Slicing::ByOrigin);
}

TEST_CASE("however much a GPU shrinks, no work-item adds up more than a few samples") {
    const std::vector<std::pair<Size, Size>> sizes{{{16384, 16384}, {4, 4}},   {{16384, 16384}, {1, 1}},
                                                   {{max_side, 16}, {1, 1}},   {{16, max_side}, {1, 1}},
                                                   {{max_side, 1}, {3, 1000}}, {{500, 71}, {499, 71}}};
    for (const auto& [from, to] : sizes) {
        PlanFixture p("cubic");
        p.input = {from, Format::Float4};
        p.sizing.exact = to;
        const Graph graph = with_shrink_passes(p.graph(), p.catalogue);
        for (const Node& node : std::span(graph).subspan(1)) {
            CAPTURE(from.width, from.height, node.pass().name);
            const Size read = graph[node.inputs[0]].size;
            // Each sample is read this many times.
            const std::size_t uses = node.pass().name.ends_with("axis") ? 4 : 1;
            CHECK(uses * read.area() <= max_shrink_terms * node.size.area());
            CHECK(node.size.area() <= std::max(from.area(), to.area()));
        }
        CHECK(graph[graph.back().inputs[0]].size == to);
    }
}

TEST_CASE("shrinking adds launches before a GPU's kernels, and leaves the variants as they are") {
    PlanFixture p("field");
    p.sizing.exact = {240, 135};
    CHECK(p.kernels("fused") == Strings{"field_cpu"});
    for (const auto& [shape, last] :
         {std::pair{"gpu", "field_gpu"}, {"gpu-generated", "cubic_to_average_generated"}}) {
        p.options.shape = shape_named(shape);
        CHECK(p.kernels("fused") ==
              Strings{"shrink_first_axis", "shrink_second_axis", "shrink_restore_level", last});
        // The panels look up each launch's stages in the chain's own graph, so the added launches must name
        // none.
        CHECK(p.plan("fused").launches[0].stages.empty());
        CHECK(p.plan("fused").launches[3].stages == Strings{"cubic", "colormap", "average"});
    }
}

TEST_CASE("with sharing, the last kernel takes the image and no buffer holds the result") {
    PlanFixture p("field");
    p.options.sink = Sink::SharedImage;
    const Plan plan = p.plan();
    CHECK(!plan.result);
    CHECK(std::ranges::count_if(plan.launches.back().kernel().arguments, [](const Argument& a) {
              return std::holds_alternative<argument::SharedImage>(a);
          }) == 1);
}

TEST_CASE("no size or parameter changes a kernel's source") {
    for (const std::string pipeline : {"field", "series"}) {
        for (const std::string& shape : shape_names()) {
            PlanFixture p(pipeline);
            p.options.shape = shape_named(shape);
            const Strings before = strings_of(p.plan("fused").launches, source_of);
            p.sizing.exact = {481, 300};  // This enlarges, as shrinking would add launches on a GPU.
            for (const std::string setting : {"radius=9", "map=twilight", "a=-1", "min=4"})
                apply_setting(p.chain, setting);
            CHECK((strings_of(p.plan("fused").launches, source_of) == before));
        }
    }
}

TEST_CASE("the planner takes tuned runs, and fuses what lies between them") {
    CHECK(PlanFixture("chain.toml", chain_of({"cubic", "colormap", "average"})).kernels() ==
          Strings{"field_cpu"});
    CHECK(PlanFixture("chain.toml", chain_of({"shift.cl", "copy", "colormap", "shift.cl", "shift.cl"}))
              .kernels() == Strings{"shift_to_shift_generated"});
}

TEST_CASE("a long chain needs only the buffers that are in use at once") {
    CHECK(PlanFixture("chain.toml", chain_of(Strings(40, "shift.cl"))).plan().buffers.size() == 4);
}

TEST_CASE("asking for an earlier stage runs only what it needs") {
    PlanFixture p("field");
    p.stage = "colormap";
    CHECK(p.kernels("fused") == Strings{"cubic_colormap_cpu"});
    p.stage = "cubic";
    CHECK(p.kernels("fused") == Strings{"cubic_cpu", "to_rgba8"});
    p.stage = "input";
    p.options.sink = Sink::Native;
    CHECK(p.plan().launches.empty());
}

TEST_CASE("filters keep their input's size, and other chains fit the bounds") {
    PlanFixture field("field"), image("image"), series("series");
    field.input = image.input = {{120, 91}};
    series.input = {{50, 1}};
    CHECK(field.plan().size == Size{1424, 1080});
    CHECK(series.plan().size == Size{1920, 1080});
    CHECK(image.plan().size == Size{120, 91});
    image.sizing.exact = {120, 91};
    CHECK(image.graph().size() == 2);
    image.sizing.exact = {60, 60};
    CHECK(strings_of(image.graph(), &Node::name) == Strings{"input", "resize", "copy"});
    CHECK(image.plan().size == Size{60, 60});
    image.sizing.exact = {20000, 20000};
    CHECK_THROWS_WITH(image.graph(), says("20000x20000"));
}

TEST_CASE("stages of different sizes cannot share a launch if both must be stored") {
    const PlanFixture p("chain.toml",
                        "format = 1\n[[stage]]\nuse = 'copy'\n[[stage]]\nuse = 'cubic'\n[[stage]]\nuse = "
                        "'helpers.cl:difference'\n"
                        "inputs = ['cubic', 'copy']\n[[variant]]\nname = 'v'\nfuse = [['copy', 'cubic']]");
    CHECK_THROWS_WITH(p.plan(), says("cannot fuse 'copy' with 'cubic'"));
}

}  // namespace
}  // namespace cleave
