#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <kainjow/mustache.hpp>
#include <set>
#include <sstream>

#include "compiler/analysis/lanes.hpp"
#include "compiler/analysis/loops.hpp"
#include "compiler/codegen/instantiation.hpp"
#include "compiler/codegen/launches.hpp"
#include "core/rounding.hpp"
#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

using TemplateData = kainjow::mustache::data;
using TemplateList = kainjow::mustache::list;
using kainjow::mustache::object;

constexpr int rows_per_cpu_band = 16;

/// Renders a template in which a section's tag may have a line to itself without leaving a blank one.
std::string render(const std::string& text, const TemplateData& values) {
    std::istringstream lines(text);
    std::string joined;
    for (std::string line; std::getline(lines, line);) {
        const bool is_tag =
            line.starts_with("{{") && line.find_first_of("#^/") == 2 && line.find("}}") + 2 == line.size();
        if (!line.starts_with("#line 1 ")) joined += is_tag ? line : line + '\n';
    }
    kainjow::mustache::mustache pattern(joined);
    pattern.set_custom_escape([](const std::string& plain) { return plain; });
    assert(pattern.is_valid());
    return pattern.render(values);
}

/// Gives each `#line @` its true number, so that an error in generated code can be found in it.
std::string number_generated_lines(const std::string& source) {
    std::istringstream lines(source);
    std::string numbered;
    int next = 2;
    for (std::string line; std::getline(lines, line); ++next)
        numbered += line == "#line @" ? line_directive(next, "<generated>") : line + '\n';
    return numbered;
}

class LaunchGenerator {
public:
    explicit LaunchGenerator(const LaunchContext& site)
        : site_(site), graph_(site.graph), lanes_(runs_in_lanes(graph_, site.nodes, site.options.shape)) {}

    Launch generate() {
        const bool cpu = site_.options.shape.device_class == DeviceClass::Cpu;
        const Size size = graph_[site_.last()].size;
        launch_.kernel = kernel_name();

        if (site_.nodes.empty()) add_load(site_.last());
        for (const std::size_t node : site_.nodes) add_stage(node);
        object values{{"kernel", launch_.kernel},
                      {"cpu", cpu},
                      {"tiled", site_.options.in_tiles},
                      {"target", site_.target ? target() : TemplateData(false)},
                      {"traces", site_.tracing ? tracing() : TemplateData(false)}};
        values.insert({{"loads", loads_}, {"stages", stages_}, {"stores", stores_}, {"fields", fields_}});
        const bool of_colour = graph_[site_.last()].format == Format::Float4;
        const bool runs = cpu && !lanes_ && of_colour && site_.target;
        values.insert({{"lanes", lanes_},
                       {"runs", runs},
                       {"band_rows", std::to_string(rows_per_cpu_band)},
                       {"singly", !lanes_ && !runs},
                       {"receiver", runs ? "float4*" : "Rgba8Target"}});
        if (site_.target) launch_.arguments.push_back(*site_.target);
        launch_.arguments.insert(launch_.arguments.end(),
                                 {size.width, size.height, margin(size.width), argument::Origin{}});
        launch_.slicing = Launch::Slicing::ByOrigin;
        launch_.in_tiles = site_.options.in_tiles;

        const Catalogue& catalogue = site_.catalogue;
        const std::string helpers = lanes_ || runs ? (of_colour ? "#define LANES_OF_COLOUR\n" : "") +
                                                         catalogue.engine_source("lanes.h")
                                                   : catalogue.engine_source("target.h");
        launch_.source =
            number_generated_lines(switches(site_.options.shape, site_.target) + helpers +
                                   render(catalogue.engine_source("launch.cl.mustache"), values));
        const Extent pixels = extent_of(size);
        if (site_.tracing) {
            launch_.slicing = Launch::Slicing::None;
            launch_.cover({site_.tracing->pixels.words.size() / 2, 1}, {pixel_group(site_.options)[0], 1});
        } else if (cpu) {
            launch_.grouping = {
                .tile = Size{size.width, rows_per_cpu_band},
                .fixed_because = "in a CPU's shape, one work-item takes a whole band of rows"};
            launch_.cover({1, parts_to_cover(pixels[1], rows_per_cpu_band)}, {1, 1});
        } else {
            launch_.grouping.is_per_pixel = true;
            launch_.cover(pixels, pixel_group(site_.options));
        }
        return std::move(launch_);
    }

private:
    std::string kernel_name() const {
        if (site_.nodes.empty()) return "to_rgba8";
        const std::string &first = graph_[site_.nodes.front()].pass->name,
                          &last = graph_[site_.last()].pass->name;
        if (!graph_[site_.last()].added_for.empty()) return "shrink_" + last;
        return site_.nodes.size() == 1 ? first + "_generated"
                                       : fmt::format("{}_to_{}_generated", first, last);
    }

    /// Nodes are numbered as this launch meets them, so equal launches share a program.
    std::size_t number(std::size_t node) {
        return numbers_.try_emplace(node, numbers_.size() + 1).first->second;
    }

    std::string id(std::size_t node) {
        return fmt::format("{}{}", computes(node) ? "stage" : "in", number(node));
    }

    bool computes(std::size_t node) const { return std::ranges::count(site_.nodes, node) > 0; }

    /// The type in which the launch handles pixels of a format.
    std::string held_as(Format format) const { return lanes_ ? "float16" : type_name(format); }

    /// One argument of the kernel, which stages reach as `k->name`.
    std::string add_field(const std::string& type, const std::string& name, Argument value) {
        if (field_names_.insert(name).second) {
            fields_.emplace_back(object{{"type", type}, {"name", name}, {"pointer", type.ends_with('*')}});
            launch_.arguments.push_back(std::move(value));
        }
        return "k->" + name;
    }

    object describe(std::size_t node) {
        add_field("int", id(node) + "_width", graph_[node].size.width);
        add_field("int", id(node) + "_height", graph_[node].size.height);
        return {{"id", id(node)},
                {"type", held_as(graph_[node].format)},
                {"stored", type_name(graph_[node].format)}};
    }

    void add_buffer(std::size_t node) {
        const auto type =
            fmt::format("global {}{}*", computes(node) ? "" : "const ", type_name(graph_[node].format));
        const BufferSlot& slot = site_.slots.at(node);
        add_field(type, id(node) + "_buffer", argument::Buffer{slot.index});
        add_field("int", id(node) + "_pitch", slot.layout.pitch());
        if (!site_.options.in_tiles) return;
        add_field("int2", id(node) + "_held", argument::RowsHeld{slot.index});
        if (!computes(node))
            add_field("global int*", id(node) + "_rows_read", argument::RowsRead{slot.index});
    }

    void add_load(std::size_t node) {
        if (numbers_.contains(node)) return;
        loads_.emplace_back(describe(node));
        add_buffer(node);
    }

    std::string supply_parameter(std::size_t node, std::size_t index, TemplateList& structs) {
        const Parameter& parameter = graph_[node].pass->parameters[index];
        std::string name = fmt::format("{}_of_{}", parameter.name, id(node));
        Strings fields;
        for (const auto& [suffix, type, value] : site_.arguments_for(graph_[node], index))
            fields.push_back(add_field(type, name + suffix, value));
        if (fields.size() == 1) return fields[0];
        structs.emplace_back(object{{"struct", parameter.is_axes                          ? "Axes"
                                               : parameter.type == Parameter::Type::Table ? "Table"
                                               : parameter.type == Parameter::Type::Cube  ? "Cube"
                                                                                          : "Weights"},
                                    {"variable", name},
                                    {"members", fmt::format("{}", fmt::join(fields, ", "))}});
        return name;
    }

    std::string supply(std::size_t node, Pass::Binding binding, TemplateList& structs) {
        switch (binding.role) {
            case Pass::Binding::Input: return fmt::format("image{}", binding.index);
            case Pass::Binding::Parameter: return supply_parameter(node, binding.index, structs);
            case Pass::Binding::X: return "x";
            case Pass::Binding::Y: return "y";
            case Pass::Binding::Width: return fmt::format("k->{}_width", id(node));
            case Pass::Binding::Height: return fmt::format("k->{}_height", id(node));
            case Pass::Binding::Time: return add_field("float", "time", argument::Time{});
            case Pass::Binding::Frame: return add_field("uint", "frame", argument::Frame{});
            default: throw std::logic_error("a binding that only plain kernels have");
        }
    }

    void add_stage(std::size_t index) {
        const Node& node = graph_[index];
        const Pass& pass = *node.pass;
        TemplateList inputs, readers, structs;
        for (const std::size_t input : node.inputs) {
            add_load(input);
            inputs.emplace_back(object{{"slot", std::to_string(inputs.size())},
                                       {"last", inputs.size() + 1 == node.inputs.size()},
                                       {"input", id(input)},
                                       {"depth", graph_[input].format == Format::Rgba8 ? "8" : "32"},
                                       {"input_type", held_as(graph_[input].format)}});
        }
        object values = describe(index);
        const std::string suffix = fmt::format("__{}", number(index));
        const auto add_reader = [&](const char* name, Format format, const std::string& reads) {
            readers.emplace_back(
                object{{"reader", name + suffix}, {"reader_type", held_as(format)}, {"reads", reads}});
        };
        // A result of one channel can say that a pixel is hidden only by NaN. Colour has its alpha for that.
        add_reader("value_at", Format::Float,
                   lanes_ || node.format == Format::Float ? held_as(Format::Float) : "luminance");
        add_reader("colour_at", Format::Float4, held_as(Format::Float4));
        add_reader("rgba8_at", Format::Rgba8, held_as(Format::Rgba8));
        add_reader("read_alpha_of_input", Format::Float, "alpha");

        const Strings call =
            names_of(pass.bindings, [&](Pass::Binding binding) { return supply(index, binding, structs); });
        const bool one_channel = !node.inputs.empty() && graph_[node.inputs[0]].format == Format::Float;
        const Format pixel = one_channel ? Format::Float : Format::Float4;
        // In tiles a user's code has no trial at the real size, so its `reach` is not taken on trust.
        const bool is_untried = site_.options.in_tiles && !node.stage->is_built_in();
        if (is_untried && !launch_.open_loop && !inputs.empty())
            launch_.open_loop = first_open_loop(pass.source);
        values.insert({{"inputs", inputs},
                       {"readers", readers},
                       {"alpha_reader", "read_alpha_of_input" + suffix},
                       {"structs", structs},
                       {"source", instantiate(pass, suffix, pixel, lanes_)},
                       {"entry", pass.name + suffix},
                       {"call", fmt::format("{}", fmt::join(call, ", "))},
                       {"returns", held_as(pass.returns.value_or(pixel))},
                       {"bounded", pass.reach && !is_untried}});
        stages_.emplace_back(values);
        if (site_.slots.contains(index)) {
            add_buffer(index);
            stores_.emplace_back(describe(index));
        }
    }

    TemplateData target() {
        object values = describe(site_.last());
        add_field("int", "target_pitch", site_.result_pitch());
        return values;
    }

    TemplateData tracing() {
        for (const auto& [node, marks] : site_.tracing->marks)
            add_field("global uchar*", id(node) + "_marks", argument::Buffer{marks});
        add_field("global const int*", "traced", site_.tracing->pixels);
        add_field("int", "traced_count", static_cast<int>(site_.tracing->pixels.words.size() / 2));
        return object{{"traced_id", id(site_.last())}};
    }

    /// How far from the sides a pixel must be for all the reads behind it to stay within their rows.
    int margin(int width) const {
        std::map<std::size_t, std::int64_t> margins;
        std::int64_t widest = 0;
        for (const std::size_t index : site_.nodes) {
            const Node& node = graph_[index];
            if (!node.pass->reach) continue;  // its reads are always clamped
            std::int64_t reach = 0;
            for (const bool at_lesser_ends : {false, true}) {
                Variables variables = node.variables(at_lesser_ends);
                variables.insert({{"width", node.size.width}, {"height", node.size.height}});
                reach = std::max<std::int64_t>(reach, node.pass->reach->evaluate(variables));
            }
            for (const std::size_t input : node.inputs) {
                const std::int64_t needed = graph_[input].size.width < width ? width : reach + margins[input];
                margins[index] = std::max(margins[index], needed);
            }
            widest = std::max(widest, margins[index]);
        }
        return static_cast<int>(std::min<std::int64_t>(widest, width));
    }

    const LaunchContext& site_;
    const Graph& graph_;
    bool lanes_;
    Launch launch_;
    TemplateList fields_, loads_, stages_, stores_;
    std::set<std::string> field_names_;
    std::map<std::size_t, std::size_t> numbers_;
};

}  // namespace

Launch generated_launch(const LaunchContext& site) {
    return LaunchGenerator(site).generate();
}

}  // namespace cleave
