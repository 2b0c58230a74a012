#include "platform/gpus.hpp"

#include "files/ordinary_user.hpp"
#include "support/scratch_folder.hpp"

using namespace cleave;
namespace fs = std::filesystem;

namespace {

struct Card {
    std::string vendor;
    std::string driver;
    std::string address = "0000:00:02.0";
    std::string model = "0x9a49";
    std::string pci_class = "0x030000";
};

/// The parts of sys, dev and etc that tell of GPUs.
struct Machine {
    ScratchFolder root;

    fs::path add(const Card& card) const {
        const fs::path device = "sys/bus/pci/devices/" + card.address;
        root.write(device / "class", card.pci_class + "\n");
        root.write(device / "vendor", card.vendor + "\n");
        root.write(device / "device", card.model + "\n");
        if (!card.driver.empty()) {
            fs::create_symlink("../../drivers/" + card.driver, root / device / "driver");
            fs::create_directories(root / device / "drm/card0");
            fs::create_directories(root / device / "drm/renderD128");
        }
        return root / device;
    }

    void install(const std::string& icd) const { root.write("etc/OpenCL/vendors/" + icd, ""); }

    UnusedGpu analysis() const {
        const auto unused = unused_gpus({}, root.path());
        REQUIRE(unused.size() == 1);
        return unused.front();
    }
};

}  // namespace

TEST_CASE("only real GPUs count") {
    const Machine machine;
    CHECK(installed_gpus(machine.root.path()).empty());

    machine.add({"0x10de", "nvidia", "0000:01:00.0", "0x2330", "0x030200"});
    machine.add({"0x8086", "i915"});
    machine.add({"0x10de", "snd_hda_intel", "0000:01:00.1", "0x22ba", "0x040300"});
    machine.add({"0x1a03", "ast", "0000:02:00.0"});
    machine.add({"0x1af4", "virtio-pci", "0000:03:00.0"});
    machine.add({"0x1002", "radeon", "0000:04:00.0", "0x515e"});
    fs::create_symlink("../0000:00:02.0", machine.add({"0x8086", "i915", "0000:00:02.1"}) / "physfn");

    const auto gpus = installed_gpus(machine.root.path());
    REQUIRE(gpus.size() == 2);
    CHECK(gpus[0].vendor == "Intel");
    CHECK(gpus[0].kernel_driver == "i915");
    CHECK(gpus[0].render_node == "renderD128");
    CHECK(gpus[1].vendor_id == 0x10de);
}

TEST_CASE("a GPU that OpenCL shows is not unused") {
    const Machine machine;
    machine.add({"0x8086", "i915"});
    machine.add({"0x10de", "nvidia", "0000:01:00.0"});
    const std::vector<std::uint32_t> in_use{0x10de};
    const auto unused = unused_gpus(in_use, machine.root.path());
    REQUIRE(unused.size() == 1);
    CHECK(unused[0].gpu == "Intel GPU 8086:9a49 at 0000:00:02.0");
}

TEST_CASE("a missing driver is named with its package") {
    const auto [vendor, driver, reason, remedy] =
        GENERATE(table<std::string, std::string, std::string, std::string>({
            {"0x8086", "i915", "no OpenCL driver", "intel-opencl-icd (on Debian 13, mesa-opencl-icd)"},
            {"0x1002", "amdgpu", "no OpenCL driver", "mesa-opencl-icd"},
            {"0x10de", "nvidia", "no OpenCL driver", "nvidia-opencl-icd"},
            {"0x10de", "nouveau", "nouveau", "nvidia-driver"},
            {"0x1002", "", "no kernel driver", "firmware-amd-graphics"},
            {"0x1002", "vfio-pci", "virtual machines", "vfio-pci"},
        }));
    const Machine machine;
    machine.add({vendor, driver});
    machine.install("pocl.icd");
    machine.install("intel64.icd");
    CHECK_THAT(machine.analysis().reason, says(reason));
    CHECK_THAT(machine.analysis().remedy, says(remedy));
}

TEST_CASE("with a driver installed, the device file is blamed before the model") {
    const auto [vendor, icd, node, group] =
        GENERATE(table<std::string, std::string, std::string, std::string>({
            {"0x8086", "intel.icd", "dev/dri/renderD128", "render"},
            {"0x8086", "rusticl.icd", "dev/dri/renderD128", "render"},
            {"0x1002", "amdocl64_60000.icd", "dev/dri/renderD128", "render"},
            {"0x10de", "nvidia.icd", "dev/nvidiactl", "video"},
        }));
    const OrdinaryUser user;
    const Machine machine;
    machine.add({vendor, "its_own"});
    machine.install(icd);
    CHECK(machine.analysis().reason == "/" + node + " does not exist");

    fs::permissions(machine.root.write(node, ""), fs::perms::none);
    CHECK(machine.analysis().reason == "you may not open /" + node);
    CHECK_THAT(machine.analysis().remedy, says("usermod -aG " + group));

    fs::permissions(machine.root / node, fs::perms{0660});
    CHECK_THAT(machine.analysis().reason, says("does not support this model"));
}
