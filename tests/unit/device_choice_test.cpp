// These tests cover how the default device is chosen.

#include "runtime/device/device.hpp"

#include <CL/cl_icd.h>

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

/// A FakeDevice has just enough of a driver's device for its handle to be copied. It must outlive the copies.
struct FakeDevice {
    FakeDevice() {
        functions.clRetainDevice = functions.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    }
    cl::Device handle() { return cl::Device(reinterpret_cast<cl_device_id>(this)); }

    const cl_icd_dispatch* dispatch = &functions;  // The ICD loader expects this member to be first.
    cl_icd_dispatch functions{};
};

TEST_CASE("of a laptop's two GPUs the discrete one is chosen, even if the other draws") {
    FakeDevice drawing;
    std::vector<Device> devices{
        {.index = 0, .name = "Iris", .type = Device::Type::Gpu, .compute_units = 96},
        {.index = 1, .name = "GeForce", .type = Device::Type::Gpu, .compute_units = 20, .is_discrete = true}};
    devices[0].handle = drawing.handle();
    CHECK(choose_device(devices, "").index == 1);
    CHECK(choose_device(devices, "gpu").index == 1);
    CHECK(choose_device(devices, "", devices[0].handle).index == 1);
    CHECK(choose_device(devices, "iris").index == 0);

    // AMD's integrated 780M may describe itself like this.
    devices[0].is_discrete = true;
    devices[0].vendor_id = 0x1002;
    devices[0].compute_units = 12;
    CHECK(choose_device(devices, "", devices[0].handle).index == 1);
}

TEST_CASE("of two GPUs of one kind the one that draws is chosen, else the larger discrete one") {
    FakeDevice drawing;
    for (const bool is_discrete : {false, true}) {
        std::vector<Device> devices{
            {.index = 0, .type = Device::Type::Gpu, .compute_units = 12, .is_discrete = is_discrete},
            {.index = 1, .type = Device::Type::Gpu, .compute_units = 60, .is_discrete = is_discrete},
            {.index = 2, .type = Device::Type::Gpu, .compute_units = 30, .is_discrete = is_discrete}};
        devices[2].handle = drawing.handle();
        CHECK(choose_device(devices, "", devices[2].handle).index == 2);
        CHECK(choose_device(devices, "").index == (is_discrete ? 1 : 0));
    }
}

}  // namespace
}  // namespace cleave
