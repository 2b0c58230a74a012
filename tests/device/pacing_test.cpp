#include "device/rig.hpp"

namespace cleave {
namespace {

TEST_CASE("a slider's move keeps what is known of a launch's time, and a leap does not") {
    Rig rig;
    const Image grid = reference::rough_grid({32, 512});
    Request request = rig.request("levels", grid, std::nullopt, {"min=0", "max=1"});
    request.shape = shape_named("gpu-generated");
    std::shared_ptr<PreparedRun> prepared;
    const auto slices_with = [&](const std::string& setting) {
        apply_setting(request.chain, setting);
        prepared = rig.engine.prepare(request, prepared.get());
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
