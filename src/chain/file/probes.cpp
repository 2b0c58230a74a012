#include "chain/file/probes.hpp"

namespace cleave {

std::vector<Probe> read_probes(const std::vector<const toml::table*>& tables, const Chain& chain) {
    std::vector<Probe> probes;
    for (const toml::table* table : tables) {
        const TomlFields fields(*table, {"name", "stage"});
        fields.require("name");
        probes.push_back({*fields.text("name"), with_location(fields.require("stage"), [&] {
                              return result_named(chain, *fields.text("stage"));
                          })});
    }
    return probes;
}

}  // namespace cleave
