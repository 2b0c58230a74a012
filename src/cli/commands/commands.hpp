#pragma once

#include "cli/command_line.hpp"

// Each command has its own file in this folder, which defines its options. A command prints its results to
// standard output, and throws if it fails.
namespace cleave {

void add_view_command(CommandLine& line);
void add_render_command(CommandLine& line);
void add_bench_command(CommandLine& line);
void add_race_command(CommandLine& line);
void add_tune_command(CommandLine& line);
void add_check_command(CommandLine& line);
void add_explain_command(CommandLine& line);
void add_devices_command(CommandLine& line);
void add_doctor_command(CommandLine& line);
void add_list_command(CommandLine& line);
void add_new_command(CommandLine& line);
void add_source_command(CommandLine& line);
void add_preflight_command(CommandLine& line);
void add_parse_command(CommandLine& line);

/// Adds every command, in the order that the help lists them.
inline void add_commands(CommandLine& line) {
    for (const auto add :
         {add_view_command, add_render_command, add_bench_command, add_race_command, add_tune_command,
          add_check_command, add_explain_command, add_devices_command, add_doctor_command, add_list_command,
          add_new_command, add_source_command, add_preflight_command, add_parse_command})
        add(line);
}

}  // namespace cleave
