#include "cli/program.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>

#include "catalogue/catalogue_files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/messages.hpp"
#include "core/error.hpp"
#include "platform/environment.hpp"
#include "runtime/device/opencl.hpp"
#include "runtime/preflight/preflight.hpp"
#include "startup/driver_cache.hpp"
#include "startup/precise_sleep.hpp"

namespace cleave {
namespace {

int run_command(std::vector<std::string> arguments) {
    const PreciseSleep precise_sleep;
    const std::map<std::string, void (*)(const Options&, const Catalogue&)> commands{
        {"view", view_command},
        {"render", render_command},
        {"bench", bench_command},
        {"race", race_command},
        {"tune", tune_command},
        {"check", check_command},
        {"devices", devices_command},
        {"doctor", doctor_command},
        {"list", list_command},
        {"new", new_command},
        {"source", source_command},
        {"trial", [](const Options& options, const Catalogue& catalogue) {
             serve_preflights(choose_device(list_devices(), options.device), catalogue);
         }}};
    try {
        if (const auto options = parse_options(std::move(arguments))) {
            if (options->json) reserve_standard_output();
            const DriverCache cache;
            commands.at(options->command)(*options, load_catalogue());
        }
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error("cannot write the results to standard output");
        return 0;
    } catch (const UsageError& error) {
        print_message("cleave: {}\nTry `cleave --help`.\n", error.what());
        return 2;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        // A message that begins "file:line" stays so, for editors to follow.
        const std::string message = describe(error);
        const auto colon =
            message.find(':', message.starts_with(built_in_prefix) ? built_in_prefix.size() : 0);
        const bool located =
            colon < message.find(" '") && message.find_first_of("0123456789", colon) == colon + 1;
        print_message("{}{}\n", located ? "" : "cleave: ", message);
        return 1;
    }
}

}  // namespace

int run_program(std::vector<std::string> arguments) {
    secure_standard_streams();
    handle_signals();
    const int status = run_command(std::move(arguments));
    // A driver's LLVM remembers a message that it could not write, and makes a failure of that at exit.
    if (has_standard_error_failed()) std::_Exit(status);
    return status;
}

}  // namespace cleave
