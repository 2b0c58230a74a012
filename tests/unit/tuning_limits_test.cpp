// These tests cover which parts of a tuning may be applied to the user's kernels.

#include "compiler/analysis/tuning_limits.hpp"

#include "compiler/graph/graph_builder.hpp"
#include "embedded/embedded.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

/// Returns what the kernel's declarations leave of a tuning that changes the cuts, the shape, and the
/// work-groups of the stage `k`.
Variant tuning_left_for(const std::string& kernel, const std::string& rest_of_chain = {}) {
    const Catalogue catalogue(embedded_files(), [&](const std::string& path) {
        return path == "k.cl" ? kernel : "format = 1\n[[stage]]\nuse = 'k.cl:k'\n" + rest_of_chain;
    });
    const Chain chain = catalogue.open("chain.toml");
    const Variant tuned{.fuse = std::vector<Strings>{}, .shape = "gpu", .group_sizes = {{"k", {32, 8}}}};
    return with_safe_tuning(tuned, chain.variants[0], make_graph(chain, {}, {}, catalogue), true);
}

std::string kernel_doing(const std::string& body) {
    return "kernel void k(global float* out) { " + body + " }\n";
}

TEST_CASE("tuning regroups only a kernel that no size of group can affect") {
    const std::string plain = kernel_doing("out[get_global_id(1)] = 1;");
    CHECK(tuning_left_for(plain).group_sizes.at("k") == Extent{32, 8});
    for (const std::string& kernel :
         {"//@ group_size = [64, 1]\n" + plain, "//@ work_size = [100, 1]\n" + plain,
          "__attribute__((reqd_work_group_size(8, 8, 1))) " + plain,
          kernel_doing("out[get_local_id(0)] = 1;"), kernel_doing("__local float shared; shared = 1;"),
          kernel_doing("barrier(CLK_GLOBAL_MEM_FENCE);"), kernel_doing("atomic_xchg(out, 1.0f);"),
          "#define ID(of) get_##of##_id(0)\n" + kernel_doing("out[ID(local)] = 1;")}) {
        INFO(kernel);
        CHECK(tuning_left_for(kernel).group_sizes.empty());
        CHECK(tuning_left_for(kernel).shape == "gpu");
    }
    CHECK(tuning_left_for(plain, "group_size = [64, 1]").group_sizes.empty());
    CHECK(
        tuning_left_for(plain, "[[variant]]\nname = 'a'\ngroup_sizes = { k = [4, 1] }").group_sizes.at("k") ==
        Extent{4, 1});
}

TEST_CASE("tuning keeps the shape if the code could depend on it") {
    CHECK(tuning_left_for("stage float k(int x) { return x; }").shape == "gpu");
    CHECK(tuning_left_for("stage float k(int x) { return get_global_size(0); }")
              .runs_like(automatic_variant()));
    CHECK(tuning_left_for("//@ on_cpu = 'twin'\nkernel void twin(global float* out) {}\n" + kernel_doing(""))
              .shape.empty());
}

}  // namespace
}  // namespace cleave
