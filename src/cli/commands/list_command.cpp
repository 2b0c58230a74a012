#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "cli/commands/commands.hpp"
#include "cli/report.hpp"
#include "lessons/lesson.hpp"

namespace cleave {
namespace {

struct ListOptions {
    bool json = false;
    std::string pipeline;
};

Json value_json(const Parameter& parameter, const Value& value) {
    const double* number = std::get_if<double>(&value);
    if (number == nullptr) return to_text(value);
    return parameter.scalar.whole ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

std::string type_of(const Parameter& parameter) {
    if (!parameter.choices.empty()) return "choice";
    if (parameter.type == Parameter::Type::List) return "list";
    if (parameter.type == Parameter::Type::Colour) return "colour";
    if (parameter.type == Parameter::Type::Weights) return "weights";
    if (parameter.type == Parameter::Type::Cube) return "file";
    if (parameter.type == Parameter::Type::Text) return "text";
    return parameter.components > 1 ? "vector" : parameter.scalar.whole ? "int" : "float";
}

Json parameters_json(const StageUse& use) {
    Json list = Json::array();
    for (std::size_t i = 0; i < use.values.size(); ++i) {
        const Parameter& parameter = use.stage->parameters[i];
        Json json{{"name", parameter.name},
                  {"type", type_of(parameter)},
                  {"default", value_json(parameter, use.values[i])},
                  {"about", parameter.about}};
        if (parameter.bounds)
            json.update({{"min", value_json(parameter, parameter.bounds->low)},
                         {"max", value_json(parameter, parameter.bounds->high)}});
        if (!parameter.choices.empty()) json["choices"] = parameter.choices;
        list.push_back(json);
    }
    return list;
}

Json pipeline_json(const Chain& chain) {
    Json json{{"name", chain.name},
              {"about", chain.about},
              {"variants", strings_of(chain.variants, &Variant::name)},
              {"presets", strings_of(chain.presets, &Preset::name)},
              {"inputs_needed", with_inputs(chain, 0).inputs_needed()}};
    for (const StageUse& use : chain.stages)
        json["stages"].push_back(
            {{"name", use.name}, {"use", use.stage->name}, {"parameters", parameters_json(use)}});
    return json;
}

void print_presets(const Chain& chain) {
    if (!chain.presets.empty())
        fmt::print("{:16}presets: {}\n", "", fmt::join(strings_of(chain.presets, &Preset::name), ", "));
}

void print_pipeline(const Chain& chain) {
    const Strings stages = strings_of(chain.stages, [](const StageUse& use) {
        const std::string name =
            use.name == use.stage->name ? use.name : fmt::format("{} ({})", use.name, use.stage->name);
        return use.stands_in_for.empty() ? name : fmt::format("{} or {}", use.stands_in_for, name);
    });
    fmt::print("  {:<14}{}\n{:16}{}\n", chain.name, chain.about, "", fmt::join(stages, " → "));
    if (chain.variants.size() > 1)
        fmt::print("{:16}variants: {}\n", "", fmt::join(strings_of(chain.variants, &Variant::name), ", "));
    print_presets(chain);
}

void print_stage(const StageUse& use) {
    fmt::print("  {:<13} {}\n", use.name, use.stage->about);
    for (std::size_t i = 0; i < use.values.size(); ++i) {
        const Parameter& parameter = use.stage->parameters[i];
        fmt::print("{:16}{} = {}  ({})  {}\n", "", parameter.name, to_text(use.values[i]),
                   parameter.allowed(), parameter.about);
    }
}

void print_numbered(std::string_view heading, const Strings& names, const Catalogue& catalogue) {
    fmt::print("\n{}\n", heading);
    for (int number = 1; const std::string& name : names)
        fmt::print("  {:<13} {}. {}\n", name, number++, catalogue.open(name).about);
}

Json pipelines_json(const Strings& names, const Catalogue& catalogue) {
    Json list = Json::array();
    for (const std::string& name : names) list.push_back(pipeline_json(catalogue.open(name)));
    return list;
}

void run_list(const ListOptions& options, const Catalogue& catalogue) {
    if (!options.pipeline.empty()) {
        const Chain chain = catalogue.open(options.pipeline);
        if (options.json) return print_json(pipeline_json(chain));
        for (const StageUse& use : chain.stages) print_stage(use);
        return print_presets(chain);
    }
    if (!options.json) {
        fmt::print("Pipelines\n");
        for (const std::string& name : catalogue.pipeline_names()) print_pipeline(catalogue.open(name));
        print_numbered("Puzzles", puzzle_names(catalogue), catalogue);
        print_numbered("Lessons", lesson_names(catalogue), catalogue);
        fmt::print("\nStages\n");
        for (const std::string& name : catalogue.stage_names())
            print_stage(make_stage_use(catalogue.stage(name), ""));
        return;
    }
    Json report{{"pipelines", pipelines_json(catalogue.pipeline_names(), catalogue)},
                {"stages", Json::array()},
                {"lessons", pipelines_json(lesson_names(catalogue), catalogue)},
                {"puzzles", pipelines_json(puzzle_names(catalogue), catalogue)}};
    for (const std::string& name : catalogue.stage_names()) {
        const StageUse use = make_stage_use(catalogue.stage(name), "");
        report["stages"].push_back({{"name", name},
                                    {"about", use.stage->about},
                                    {"inputs", use.stage->inputs},
                                    {"parameters", parameters_json(use)}});
    }
    print_json(report);
}

}  // namespace

void add_list_command(CommandLine& line) {
    const auto options = std::make_shared<ListOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_list(*options, catalogue); };
    Command& command = line.add(
        "list", "List the built-in pipelines, stages, puzzles and lessons, or one pipeline's parameters",
        options->json, run);
    command.option("NAME", options->pipeline, "A built-in name, a .toml chain or a .cl file");
}

}  // namespace cleave
