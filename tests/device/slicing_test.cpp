// These tests cover when a launch is cut into slices.

#include "device/engine_fixture.hpp"

namespace cleave {
namespace {

TEST_CASE("a small change of value keeps a launch's measured time, and a large one does not") {
    EngineFixture fixture;
    // A slice has at least enough work-groups to fill the device.
    const auto rows = static_cast<int>(256 * groups_to_fill(fixture.executor.device()));
    const Image grid = reference::rough_grid({32, rows});
    Request request = fixture.request("levels", grid, std::nullopt, {"min=0", "max=1"});
    request.shape = shape_named("gpu-generated");
    std::shared_ptr<PreparedRun> prepared;
    const auto slices_with = [&](const std::string& setting) {
        apply_setting(request.chain, setting);
        prepared = fixture.engine.prepare(request, prepared.get());
        int slices = 0;
        prepared->run.observe([&](auto&&...) { ++slices; });
        prepared->run.render({});
        prepared->run.observe({});
        return slices;
    };
    CHECK(slices_with("gamma=1") > 1);
    // A busy machine may make any one launch look long.
    CHECK(std::min({slices_with("gamma=1.01"), slices_with("gamma=1.02"), slices_with("gamma=1.03")}) == 1);
    CHECK(slices_with("max=1000") > 1);
}

}  // namespace
}  // namespace cleave
