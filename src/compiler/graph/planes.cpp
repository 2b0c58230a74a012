#include "compiler/graph/planes.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace cleave {
namespace {

ExpressionPair divided(ExpressionPair size, Extent by) {
    for (const std::size_t axis : {0, 1})
        size[axis].text = fmt::format("({}) / {}", size[axis].text, by[axis]);
    return size;
}

}  // namespace

std::shared_ptr<const Stage> stage_in_planes(const Stage& stage, const LaunchSettings& settings,
                                             const std::optional<ExpressionPair>& size,
                                             const Catalogue& catalogue) {
    const Pass& kernel = stage.last();
    if (stage.passes.size() > 1)
        throw Error(kernel.origin, "'planes' is for a single kernel with one output");
    Stage result = stage;
    result.passes.clear();
    const auto add = [&](Pass pass, std::string name, Strings inputs,
                         std::optional<ExpressionPair> its_size) {
        pass.name = std::move(name);
        pass.inputs = std::move(inputs);
        pass.size = std::move(its_size);
        result.passes.push_back(std::make_shared<const Pass>(std::move(pass)));
    };
    const auto built_in = [&](std::string_view function) {
        return catalogue.stage(fmt::format("{}kernels/engine/planes.cl:{}", built_in_prefix, function))
            ->last();
    };
    const auto whole = size || !stage.inputs.empty() ? size : ExpressionPair{{{"width"}, {"height"}}};
    Strings planes;
    for (const std::string plane : {"y", "u", "v"}) {
        const Extent step = plane == "y" ? Extent{1, 1} : *settings.planes;
        Strings inputs;
        for (const std::string& input : stage.inputs) {
            inputs.push_back(fmt::format("{}.{}", input, plane));
            add(built_in(plane + "_plane"), inputs.back(), {input},
                divided({{{"input_width"}, {"input_height"}}}, step));
        }
        Pass run = kernel;
        run.launch_settings = settings;
        planes.push_back(fmt::format("{} plane", plane));
        add(std::move(run), planes.back(), inputs,
            whole ? std::optional(divided(*whole, step)) : std::nullopt);
    }
    add(built_in("from_planes"), kernel.name, planes, std::nullopt);
    return std::make_shared<const Stage>(std::move(result));
}

}  // namespace cleave
