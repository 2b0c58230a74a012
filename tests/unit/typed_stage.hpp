#pragma once

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/graph/graph_builder.hpp"
#include "compiler/schedule/planner.hpp"
#include "embedded/embedded.hpp"
#include "support/catch.hpp"

namespace cleave {

/// A chain of one stage, whose file "mine.cl" has the given text, on inputs of 200x100.
struct OneStage {
    explicit OneStage(const std::string& source, const std::string& name = "mine.cl",
                      Format format = Format::Float)
        : catalogue(embedded_files(), [source](const std::string&) { return source; }),
          chain(catalogue.open(name)) {
        graph = make_graph(chain, std::vector<InputShape>(chain.inputs_needed(), {{200, 100}, format}), {},
                           catalogue);
    }

    Plan plan() const {
        CodeCache code(catalogue);
        return make_plan(graph, automatic_variant(), {.shape = {.tuned = false}}, code);
    }

    Catalogue catalogue;
    Chain chain;
    Graph graph;
};

/// Returns a file whose stage has that body, which starts on line 2 if nothing comes before it.
inline std::string stage_doing(const std::string& body, const std::string& before = {}) {
    return before +
           "stage Pixel mine(Image in, int x, int y, int n /* = 3 [0, 9] */, float f /* = 1.5 */) {\n" +
           body + "\n}\n";
}

}  // namespace cleave
