#include <cstdlib>
#include <memory>
#include <string>

#include "cli/commands/commands.hpp"
#include "runtime/preflight/preflight_messages.hpp"
#include "runtime/preflight/preflight_server.hpp"
#include "startup/drivers.hpp"
#include "startup/own_process.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {

// `cleave trial` runs as the child process of a Preflight. Users never type it, so the help does not list it.
void add_preflight_command(CommandLine& line) {
    const auto wanted = std::make_shared<std::string>();
    const auto serve = [wanted](const Catalogue& catalogue) {
        const ProcessChannel parent = take_over_standard_streams();
        end_with_parent();
        const auto report_compiler_crash = [&] { send(parent, {PreflightReport::CompilerCrashed}); };
        const Device device = choose_device(start_drivers(report_compiler_crash), *wanted);
        serve_preflights(parent, device, catalogue, [] { std::_Exit(0); });
    };
    line.add("trial", "", serve).option("--device", *wanted, "");
}

}  // namespace cleave
