// These tests cover the parts of the instruments that need no device: cuts, work-groups, verdicts and races.

#include "chain/variants.hpp"
#include "compiler/graph/graph_builder.hpp"
#include "compiler/schedule/boundaries.hpp"
#include "compiler/schedule/planner.hpp"
#include "compiler/schedule/work_groups.hpp"
#include "profiler/launch_analysis.hpp"
#include "profiler/race.hpp"
#include "unit/memory_catalogue.hpp"

namespace cleave {
namespace {

struct CutFixture {
    explicit CutFixture(const std::string& stages)
        : catalogue(catalogue_with_chain("format = 1\n" + stages)), chain(catalogue.open("chain.toml")) {}

    Graph graph() const {
        Graph result = make_graph(chain, std::array{InputShape{{100, 60}}}, {}, catalogue);
        for (Node& node : result) std::ranges::replace_if(node.values(), follows_range, Value(0.0));
        return result;
    }
    std::vector<StageBoundary> boundaries(const Variant& variant) const {
        return boundaries_of(chain, graph(), variant, options, catalogue);
    }
    Plan plan(const Variant& variant) const {
        CodeCache code(catalogue);
        return make_plan(graph(), variant, options, code);
    }
    Strings launches(const Variant& variant) const {
        return strings_of(plan(variant).launches, [](const Launch& launch) {
            return KernelTimings{launch.stages, launch.name()}.label();
        });
    }

    Catalogue catalogue;
    Chain chain;
    PlanOptions options{.shape = shape_named("gpu-generated")};
};

const Variant all_cut{.fuse = std::vector<Strings>{}};
constexpr const char* three_stages = "stage = [{use = 'sobel'}, {use = 'average'}, {use = 'threshold'}]";

TEST_CASE("flipping a boundary moves that cut and no other") {
    const CutFixture c(three_stages);
    const Variant second = with_boundary_toggled(c.boundaries(all_cut), 1, c.chain, all_cut);
    CHECK(c.launches(second) == Strings{"sobel", "average+threshold"});
    const Variant both = with_boundary_toggled(c.boundaries(second), 0, c.chain, second);
    CHECK(c.launches(both) == Strings{"sobel+average+threshold"});
    CHECK(c.launches(with_boundary_toggled(c.boundaries(both), 1, c.chain, both)) ==
          Strings{"sobel+average", "threshold"});
}

TEST_CASE("the planner's own cuts can be moved too") {
    const CutFixture c(three_stages);
    const auto boundaries = c.boundaries(automatic_variant());
    CHECK((!boundaries[0].is_fused && boundaries[1].is_fused));
    CHECK(c.launches(with_boundary_toggled(boundaries, 1, c.chain, automatic_variant())).size() == 3);
}

TEST_CASE("a boundary that cannot be fused says why") {
    const CutFixture c("stage = [{use = 'sobel'}, {use = 'threshold'}, {use = 'known.cl:mirror'}]");
    const auto boundaries = c.boundaries(all_cut);
    CHECK(boundaries[0].obstacle.empty());
    CHECK_THAT(boundaries[1].obstacle, Catch::Matchers::Matches(".*'mirror'.*plain kernel.*"));
}

TEST_CASE("a fused launch moves fewer bytes") {
    const CutFixture c(three_stages);
    const auto moved = [&](const Variant& variant) {
        const Plan plan = c.plan(variant);
        std::size_t bytes = 0;
        for (const Launch& launch : plan.launches) bytes += plan.bytes_moved_by(launch);
        return bytes;
    };
    constexpr std::size_t picture = sizeof(float) * 100 * 60;
    CHECK(moved(all_cut) == 6 * picture);
    CHECK(moved(custom_variant(c.chain, all_cut, "sobel + Average+threshold", {})) == 2 * picture);
}

TEST_CASE("every size of work-group on offer covers the picture") {
    const CutFixture c(three_stages);
    const Launch own = c.plan(all_cut).launches[1];
    const auto sizes = group_sizes_for(own, 64);
    REQUIRE(sizes.size() > 4);
    for (const Extent size : sizes) {
        const Launch launch = c.plan(with_group_size(all_cut, own, size)).launches[1];
        CHECK(size[0] * size[1] <= 64);
        CHECK(launch.kernel().group_size == size);
        CHECK(launch.kernel().items ==
              Extent{(100 + size[0] - 1) / size[0] * size[0], (60 + size[1] - 1) / size[1] * size[1]});
        CHECK(launch.kernel().grouping.tile == Size{static_cast<int>(size[0]), static_cast<int>(size[1])});
    }
}

TEST_CASE("a verdict follows from the figures") {
    const auto bound = [](double ms, std::optional<double> cached_speedup = {}) {
        LaunchAnalysis analysis{.kind = CommandKind::Kernel,
                                .ms = ms,
                                .copy_ms = 1,
                                .overhead_ms = 0.01,
                                .cached_speedup = cached_speedup};
        classify_bottleneck(analysis);
        return analysis.bound;
    };
    CHECK(bound(0.015) == "launches");
    CHECK(bound(1.5) == "memory");
    CHECK(bound(8) == "arithmetic");
    CHECK(bound(8, 1.1) == "arithmetic");
    CHECK(bound(8, 5) == "memory");
}

TEST_CASE("a gap within the noise is a tie") {
    const std::vector<double> steady(11, 1.0);
    CHECK_FALSE(is_tie(steady, std::vector(11, 1.1)));
    CHECK(is_tie(steady, std::vector(11, 1.02)));
    CHECK(is_tie(steady, std::vector{1.5, 0.8, 1.4, 0.9, 1.3, 0.7, 1.6, 1.2, 0.95, 1.3, 1.4}));
}

TEST_CASE("a variant's name stays text in CSV") {
    const RaceResults race_results{
        "a,b", "device", {4, 3}, {{.variant = "=1+\"x\"", .median = 2, .verdict = RaceOutcome::Fastest}}};
    CHECK(split(race_csv(race_results), "\n").at(1).starts_with(R"("a,b","device",4,3,"'=1+""x""",device,)"));
}

}  // namespace
}  // namespace cleave
