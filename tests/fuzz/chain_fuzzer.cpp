#include "compiler/graph/graph_builder.hpp"
#include "compiler/graph/phases.hpp"
#include "compiler/schedule/planner.hpp"
#include "embedded/embedded.hpp"
#include "fuzz/fuzzing.hpp"
#include "lessons/lesson.hpp"
#include "show/playlist.hpp"

// This fuzzes lessons, playlists, chains and kernel files, with their declarations, parameters, includes and
// expressions, and the compiler that plans them.
void fuzz(std::string_view bytes) {
    static const cleave::Catalogue built_in(cleave::embedded_files(), {}, {}, {cleave::lesson_extension()});
    if (bytes.find("[[play]]") != std::string_view::npos)
        return require(!cleave::parse_playlist(bytes, "a.toml").empty());
    if (bytes.starts_with("# ")) {
        for (const cleave::MarkdownBlock& block : cleave::parse_markdown(bytes)) require(block.level >= 0);
        return;
    }
    const std::string name = bytes.starts_with("format") ? "a.toml" : "a.cl";
    const cleave::Catalogue catalogue = built_in.reading_with([&](const std::string& path) {
        if (path != name) throw cleave::Error("there is no {}", path);
        return std::string(bytes);
    });
    const cleave::Chain chain = cleave::with_inputs(catalogue.open(name), 1);
    const std::vector<cleave::InputShape> inputs(chain.inputs_needed(), {{64, 36}});
    const cleave::Graph graph = cleave::graph_up_to(cleave::make_graph(chain, inputs, {}, catalogue), "");
    cleave::phase_of(graph, cleave::Phase::Step);
    require(cleave::phase_of(graph, cleave::Phase::Draw).back().size == graph.back().size);
    cleave::CodeCache code(catalogue);
    require(cleave::make_plan(graph, cleave::automatic_variant(), {}, code).size == graph.back().size);
}
