#include "pipeline/plan.hpp"

#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

struct Planning {
    explicit Planning(const std::string& pipeline, const std::string& text = {})
        : catalogue(catalogue_with_chain(text)), chain(with_inputs(catalogue.open(pipeline), 1)) {}

    Graph graph() const {
        Graph result = up_to(make_graph(chain, std::array{input}, sizing, catalogue), stage);
        for (Node& node : result) std::ranges::replace(node.values, Value(Automatic{}), Value(0.0));
        return result;
    }
    Plan plan(const std::string& variant = {}) const {
        return make_plan(graph(), chain.variant(variant), options, catalogue);
    }
    Names kernels(const std::string& variant = {}) const {
        return names_of(plan(variant).launches, &Launch::kernel);
    }

    Catalogue catalogue;
    Chain chain;
    InputShape input{{480, 270}};
    Sizing sizing;
    std::string stage;
    PlanOptions options{.sink = Sink::Rgba8Buffer};
};

std::string chain_of(const Names& stages) {
    std::string text = "format = 1\n";
    for (const std::string& stage : stages)
        text += fmt::format("[[stage]]\nname = 's{}'\nuse = '{}'\n", text.size(), stage);
    return text;
}

TEST_CASE("a stage is not fused where that would keep a loop from running in lanes") {
    CHECK(Planning("chain.toml", chain_of({"median", "hue"})).kernels() == Names{"median_to_hue_generated"});
    CHECK(Planning("chain.toml", chain_of({"median", "dither"})).kernels() ==
          Names{"median_generated", "dither_generated"});
    CHECK(Planning("chain.toml", chain_of({"sobel", "dither"})).kernels() ==
          Names{"sobel_to_dither_generated"});
}

TEST_CASE("field is three launches or one, in the shape asked for") {
    Planning p("field");
    CHECK(p.kernels() == Names{"cubic_cpu", "colormap_cpu", "average_cpu"});
    CHECK(p.kernels("fused") == Names{"field_cpu"});
    CHECK(p.plan("fused").launches[0].stages == Names{"cubic", "colormap", "average"});
    CHECK(p.plan("fused").buffers.size() == 2);
    p.options.shape = shape_named("gpu");
    CHECK(p.kernels("fused") == Names{"field_gpu"});
    p.options.max_group_size = 64;
    CHECK(p.kernels("fused") == Names{"cubic_to_average_generated"});
    CHECK(p.plan("fused").launches[0].group_size == std::array<std::size_t, 2>{32, 2});
}

TEST_CASE("with sharing, the last kernel takes the image and no buffer holds the result") {
    Planning p("field");
    p.options.sink = Sink::SharedImage;
    const Plan plan = p.plan();
    CHECK(!plan.result);
    CHECK(std::ranges::count_if(plan.launches.back().arguments, [](const Argument& a) {
              return std::holds_alternative<argument::SharedImage>(a);
          }) == 1);
}

TEST_CASE("no size or parameter changes a kernel's source") {
    for (const std::string pipeline : {"field", "series"}) {
        for (const std::string& shape : shape_names()) {
            Planning p(pipeline);
            p.options.shape = shape_named(shape);
            const Names before = names_of(p.plan("fused").launches, &Launch::source);
            p.sizing.exact = {7, 3};
            for (const std::string setting : {"radius=9", "map=twilight", "a=-1", "min=4"})
                apply_setting(p.chain, setting);
            CHECK((names_of(p.plan("fused").launches, &Launch::source) == before));
        }
    }
}

TEST_CASE("the planner takes tuned runs, and fuses only what repeats no work") {
    CHECK(Planning("chain.toml", chain_of({"cubic", "colormap", "average"})).kernels() == Names{"field_cpu"});
    CHECK(Planning("chain.toml", chain_of({"shift.cl", "copy", "colormap", "shift.cl", "shift.cl"}))
              .kernels() == Names{"shift_to_colormap_generated", "shift_generated", "shift_generated"});
}

TEST_CASE("a long chain needs only the buffers that are in use at once") {
    CHECK(Planning("chain.toml", chain_of(Names(40, "shift.cl"))).plan().buffers.size() == 4);
}

TEST_CASE("asking for an earlier stage runs only what it needs") {
    Planning p("field");
    p.stage = "colormap";
    CHECK(p.kernels("fused") == Names{"cubic_colormap_cpu"});
    p.stage = "cubic";
    CHECK(p.kernels("fused") == Names{"cubic_cpu", "to_rgba8"});
    p.stage = "input";
    p.options.sink = Sink::Native;
    CHECK(p.plan().launches.empty());
}

TEST_CASE("filters keep their input's size, and other chains fit the bounds") {
    Planning field("field"), image("image"), series("series");
    field.input = image.input = {{120, 91}};
    series.input = {{50, 1}};
    CHECK(field.plan().size == Size{1424, 1080});
    CHECK(series.plan().size == Size{1920, 1080});
    CHECK(image.plan().size == Size{120, 91});
    image.sizing.exact = {120, 91};
    CHECK(image.graph().size() == 2);
    image.sizing.exact = {60, 60};
    CHECK(names_of(image.graph(), &Node::name) == Names{"input", "resize", "copy"});
    CHECK(image.plan().size == Size{60, 60});
    image.sizing.exact = {20000, 20000};
    CHECK_THROWS_WITH(image.graph(), says("20000x20000"));
}

TEST_CASE("stages of different sizes cannot share a launch if both must be stored") {
    const Planning p("chain.toml",
                     "format = 1\n[[stage]]\nuse = 'copy'\n[[stage]]\nuse = 'cubic'\n[[stage]]\nuse = "
                     "'helpers.cl:difference'\n"
                     "inputs = ['cubic', 'copy']\n[[variant]]\nname = 'v'\nfuse = [['copy', 'cubic']]");
    CHECK_THROWS_WITH(p.plan(), says("cannot fuse 'copy' with 'cubic'"));
}

}  // namespace
}  // namespace cleave
