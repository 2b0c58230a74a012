#include <filesystem>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

void pipeline_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    {
        const ScopedId id("pipeline");
        row_label("Pipeline", content.chain.about + "\n" + hint(KeyCommand::NextPipeline));
        const Strings labels = strings_of(content.pipelines, [](const std::string& path) {
            return std::filesystem::path(path).filename().string();
        });
        if (const auto picked = switcher(labels, find_name(content.pipelines, content.pipeline).value_or(0)))
            actions.emplace_back(OpenPipeline{content.pipelines[*picked]});
    }
    simulation_panel(content, layout, actions);
    // A demo with one variant leaves this row out, because its other controls need the space.
    if (content.chain.variants.size() == 1 && (content.simulation || content.chain.has_adaptive_quality()))
        return;
    variant_row(content, actions);
}

void variant_row(const PanelContent& content, Actions& actions) {
    const ScopedId id("variant");
    row_label("Variant", content.chain.variant(content.variant).about + "\n" + hint(KeyCommand::NextVariant));
    const Strings variants = strings_of(content.chain.variants, &Variant::name);
    if (const auto picked = switcher(variants, find_name(variants, content.variant).value_or(0)))
        actions.emplace_back(ChooseVariant{variants[*picked]});
}

}  // namespace cleave::ui
