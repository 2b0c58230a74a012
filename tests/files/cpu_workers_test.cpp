#include "startup/cpu_workers.hpp"

#include <numeric>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace cleave {
namespace {

using Shares = std::vector<std::vector<int>>;

TEST_CASE("workers get shares of the allowed cores that do not overlap") {
    const std::vector cores{2, 3, 8, 9, 12};
    CHECK(assign_cores(cores, 5, 0) == Shares{{2}, {3}, {8}, {9}, {12}});
    CHECK(assign_cores(cores, 2, 0) == Shares{{2, 8, 12}, {3, 9}});
    CHECK(assign_cores(cores, 2, 6) == Shares{{3, 9, 2}, {8, 12}});
    CHECK(assign_cores(cores, 1, 0) == Shares{cores});
    CHECK(assign_cores(cores, 6, 0).empty());
    CHECK(assign_cores(cores, 0, 0).empty());
}

TEST_CASE("two workers on a large machine each have half of it") {
    std::vector<int> cores(128);
    std::iota(cores.begin(), cores.end(), 0);
    const Shares shares = assign_cores(cores, 2, 77);
    REQUIRE(shares.size() == 2);
    CHECK(shares[0].size() == 64);
    CHECK(shares[1].size() == 64);
}

TEST_CASE("a quota of cgroup version 2 is the least on the way down to the process's group") {
    const ScratchFolder root;
    CHECK(!cpu_quota(root.path()));
    root.write("proc/self/mountinfo",
               "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
               "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
    root.write("proc/self/cgroup", "0::/pods/one:a\n");
    root.write("sys/fs/cgroup/pods/one:a/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    CHECK(!cpu_quota(root.path()));
    root.write("sys/fs/cgroup/pods/one:a/cpu.max", "400000 100000\n");
    CHECK(cpu_quota(root.path()) == 4);
    root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    CHECK(cpu_quota(root.path()) == 3);

    // A container with a namespace of its own sees its group as the top one.
    root.write("proc/self/cgroup", "0::/\n");
    root.write("sys/fs/cgroup/cpu.max", "5000 100000\n");
    CHECK(cpu_quota(root.path()) == 1);
    root.write("sys/fs/cgroup/cpu.max", "5000 0\n");
    CHECK(!cpu_quota(root.path()));
}

TEST_CASE("a quota of cgroup version 1 is found where a container mounts only its own group") {
    const ScratchFolder root;
    root.write(
        "proc/self/mountinfo",
        "40 36 0:35 /docker/ab /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "41 36 0:33 /docker/ab /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
    root.write("proc/self/cgroup", "3:cpuset:/elsewhere\n2:cpu,cpuacct:/docker/ab\n0::/\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK(!cpu_quota(root.path()));
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    CHECK(cpu_quota(root.path()) == 2);
    root.write("proc/self/cgroup", "2:cpu,cpuacct:/docker/another\n");
    CHECK(!cpu_quota(root.path()));
}

}  // namespace
}  // namespace cleave
