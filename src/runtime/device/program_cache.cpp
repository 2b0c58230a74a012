#include "runtime/device/program_cache.hpp"

#include <algorithm>
#include <string_view>

#include "runtime/device/sealed_source.hpp"

namespace cleave {

const ProgramCache::Build& ProgramCache::build(const KernelCode& code) {
    // Every save of a kernel file creates a new program, and drivers keep megabytes for each.
    constexpr std::size_t max_builds = 128;
    if (const auto known = std::ranges::find(builds_, code.source.key(), &Build::key);
        known != builds_.end()) {
        builds_.splice(builds_.begin(), builds_, known);
        return builds_.front();
    }
    const std::string given = sealed(code.source.text());
    const cl::Program program(context_, given);
    cl_int status = CL_SUCCESS;
    const auto compile = [&] { status = clBuildProgram(program(), 1, &device_(), "-w", nullptr, nullptr); };
    code.is_users() ? hooks_->build_users_code(compile) : compile();
    // Any other failure is unrelated to the source, so it is not cached.
    if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE) throw cl::Error(status, "clBuildProgram");

    const std::string text = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
    Diagnostics errors = errors_in_log(follow_line_directives(text, given), code.origin);
    if (status != CL_SUCCESS && errors.empty()) {
        const std::string_view reason = trimmed(text);
        errors.push_back(
            {Diagnostic::Severity::Error, code.origin,
             std::string(reason.empty() ? "the kernel did not build, and the driver gives no reason"
                                        : reason)});
    }
    if (builds_.size() == max_builds) builds_.pop_back();
    builds_.push_front({code.source.key(), program, std::move(errors)});
    return builds_.front();
}

cl::Kernel ProgramCache::kernel(const KernelCode& code) {
    hooks_->before_kernel();
    const Build& built = build(code);
    if (!built.errors.empty() && code.kind == KernelCode::Kind::InLanes) throw LanesFailure(built.errors);
    if (!built.errors.empty()) throw BuildError(built.errors);
    return {built.program, code.entry.c_str()};
}

}  // namespace cleave
