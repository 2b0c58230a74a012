#include "runtime/device/program_cache.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "runtime/device/sealed_source.hpp"
#include "startup/driver_cache.hpp"
#include "startup/quiet_standard_error.hpp"

namespace cleave {
namespace {

cl_int compile(const cl::Program& program, const cl::Device& device, bool is_a_users) {
    // Clang counts a user's errors there, apart from the log. LLVM's last words at a full disk go there too.
    const auto quiet = is_a_users ? std::make_optional<QuietStandardError>() : std::nullopt;
    return clBuildProgram(program(), 1, &device(), is_a_users ? "" : "-w", nullptr, nullptr);
}

}  // namespace

const ProgramCache::Build& ProgramCache::build(const std::string& source, const std::string& origin) {
    // Every save of a kernel is a new program, and drivers keep megabytes for each.
    constexpr std::size_t most_builds = 128;
    if (const auto known = std::ranges::find(builds_, source, &Build::source); known != builds_.end()) {
        builds_.splice(builds_.begin(), builds_, known);
        return builds_.front();
    }
    const std::string given = sealed(source);
    const cl::Program program(context_, given);
    const cl_int status = compile(program, device_, !origin.empty());
    // Any other failure is no fault of the source, so it is not remembered.
    if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE) throw cl::Error(status, "clBuildProgram");
    const std::string text = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
    BuildLog log = read_build_log(follow_line_directives(text, given), origin);
    if (status != CL_SUCCESS && log.errors.empty())
        log.errors.push_back(fmt::format("{}{}{}", origin, origin.empty() ? "" : ": error: ",
                                         trimmed(text).empty()
                                             ? "the kernel did not build, and the driver gives no reason"
                                             : trimmed(text)));
    if (builds_.size() == most_builds) builds_.pop_back();
    builds_.push_front({source, program, std::move(log)});
    return builds_.front();
}

cl::Kernel ProgramCache::kernel(const std::string& source, const std::string& name,
                                const std::string& origin) {
    DriverCache::remake_if_deleted();
    const Build& built = build(source, origin);
    if (!built.log.errors.empty()) throw Error("{}", fmt::join(built.log.errors, "\n"));
    return {built.program, name.c_str()};
}

Strings ProgramCache::warnings(const Launch& launch) {
    return launch.origin.empty() ? Strings{} : build(launch.source, launch.origin).log.warnings;
}

}  // namespace cleave
