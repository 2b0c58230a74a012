#include "cli/program.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "cli/commands/commands.hpp"
#include "cli/messages.hpp"
#include "core/error.hpp"
#include "lessons/lesson.hpp"
#include "runtime/device/opencl.hpp"
#include "startup/driver_cache.hpp"
#include "startup/own_process.hpp"
#include "startup/precise_sleep.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {
namespace {

int run_command(std::vector<std::string> arguments) {
    const PreciseSleep precise_sleep;
    try {
        CommandLine line;
        add_commands(line);
        if (const Command* command = line.parse(std::move(arguments))) {
            if (find_name(command->given(), "--json")) reserve_standard_output();
            const DriverCache cache;
            command->run(
                load_catalogue({puzzle_extension(), lesson_extension()}, Strings{this_program(), "parse"}));
        }
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error("cannot write the results to standard output");
        return 0;
    } catch (const UsageError& error) {
        print_message("cleave: {}\nTry `cleave --help`.\n", error.what());
        return 2;
    } catch (const std::exception& failure) {
        std::fflush(stdout);
        // A message that has a file and line begins with them, so that editors can jump there.
        const Error error = as_error(failure);
        print_message("{}{}\n", error.location() ? "" : "cleave: ", error.what());
        return 1;
    }
}

}  // namespace

int run_program(std::vector<std::string> arguments) {
    secure_standard_streams();
    handle_signals();
    const int status = run_command(std::move(arguments));
    // A driver's LLVM remembers a failed write to standard error, and would turn it into a failure status at
    // exit.
    if (has_standard_error_failed()) std::_Exit(status);
    return status;
}

}  // namespace cleave
