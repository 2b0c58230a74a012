#pragma once

#include "catalogue/catalogue.hpp"
#include "cli/options.hpp"

// Each prints its results to standard output, and throws if it fails.
namespace cleave {

void view_command(const Options& given, const Catalogue& catalogue);
void render_command(const Options& options, const Catalogue& catalogue);
void bench_command(const Options& options, const Catalogue& catalogue);
void race_command(const Options& options, const Catalogue& catalogue);
void tune_command(const Options& options, const Catalogue& catalogue);
void check_command(const Options& options, const Catalogue& catalogue);
void devices_command(const Options& options, const Catalogue& catalogue);
void doctor_command(const Options& options, const Catalogue& catalogue);
void list_command(const Options& options, const Catalogue& catalogue);
void new_command(const Options& options, const Catalogue& catalogue);
void source_command(const Options& options, const Catalogue& catalogue);

}  // namespace cleave
