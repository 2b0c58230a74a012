#pragma once

#include <string>

#include "catalogue/catalogue.hpp"
#include "cli/report.hpp"
#include "model/report.hpp"

// These functions print what the modelled GPU has counted and found.
namespace cleave {

Json findings_json(const std::vector<model::Finding>& findings);

/// Returns the keys `sampled` and `kernels`.
Json explanation_json(const model::Report& report);

/// Prints a table for each kernel. The catalogue reads the lines of code that the table quotes.
void print_explanation(const std::string& pipeline, const std::string& variant, const model::Report& report,
                       const Catalogue& catalogue);

}  // namespace cleave
