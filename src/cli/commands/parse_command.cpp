#include "cli/commands/commands.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {

// `cleave parse` runs as the child process of a Parser. Users never type it, so the help does not list it.
void add_parse_command(CommandLine& line) {
    line.add("parse", "",
             [](const Catalogue& catalogue) { catalogue.parser().serve(take_over_standard_streams()); });
}

}  // namespace cleave
