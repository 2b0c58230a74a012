#include "compute/device.hpp"

#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("a GPU is preferred, unless its OpenCL is too old") {
    std::vector<Device> devices{{.index = 0, .version = "OpenCL 3.0 PoCL", .type = Device::Type::Cpu},
                                {.index = 1, .version = "OpenCL 1.2 CUDA", .type = Device::Type::Gpu}};
    CHECK(choose_device(devices, "").index == 1);
    devices[1].version = "OpenCL 1.1 Mesa 22.3.6";
    CHECK(choose_device(devices, "").index == 0);
    CHECK(choose_device(devices, "gpu").index == 1);
}

}  // namespace
}  // namespace cleave
