#include "app/commands.hpp"
#include "app/report.hpp"

namespace cleave {
namespace {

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
    return parameter.components > 1 ? "vector" : parameter.scalar.whole ? "int" : "float";
}

Json parameters_json(const Step& step) {
    Json list = Json::array();
    for (std::size_t i = 0; i < step.values.size(); ++i) {
        const Parameter& parameter = step.stage->parameters[i];
        Json json{{"name", parameter.name},
                  {"type", type_of(parameter)},
                  {"default", value_json(parameter, step.values[i])},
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
              {"variants", names_of(chain.variants, &Variant::name)},
              {"presets", names_of(chain.presets, &Preset::name)},
              {"inputs_needed", with_inputs(chain, 0).inputs_needed()}};
    for (const Step& step : chain.steps)
        json["stages"].push_back(
            {{"name", step.name}, {"use", step.stage->name}, {"parameters", parameters_json(step)}});
    return json;
}

void print_presets(const Chain& chain) {
    if (!chain.presets.empty())
        fmt::print("{:16}presets: {}\n", "", fmt::join(names_of(chain.presets, &Preset::name), ", "));
}

void print_pipeline(const Chain& chain) {
    const Names steps = names_of(chain.steps, [](const Step& step) {
        const std::string name =
            step.name == step.stage->name ? step.name : fmt::format("{} ({})", step.name, step.stage->name);
        return step.stands_in_for.empty() ? name : fmt::format("{} or {}", step.stands_in_for, name);
    });
    fmt::print("  {:<14}{}\n{:16}{}\n", chain.name, chain.about, "", fmt::join(steps, " → "));
    if (chain.variants.size() > 1)
        fmt::print("{:16}variants: {}\n", "", fmt::join(names_of(chain.variants, &Variant::name), ", "));
    print_presets(chain);
}

void print_step(const Step& step) {
    fmt::print("  {:<13} {}\n", step.name, step.stage->about);
    for (std::size_t i = 0; i < step.values.size(); ++i) {
        const Parameter& parameter = step.stage->parameters[i];
        fmt::print("{:16}{} = {}  ({})  {}\n", "", parameter.name, to_text(step.values[i]),
                   parameter.allowed(), parameter.about);
    }
}

}  // namespace

void list_command(const Options& options, const Catalogue& catalogue) {
    if (!options.pipeline.empty()) {
        const Chain chain = catalogue.open(options.pipeline);
        if (options.json) return print_json(pipeline_json(chain));
        for (const Step& step : chain.steps) print_step(step);
        return print_presets(chain);
    }
    if (!options.json) {
        fmt::print("Pipelines\n");
        for (const std::string& name : catalogue.pipeline_names()) print_pipeline(catalogue.open(name));
        fmt::print("\nLessons\n");
        for (int number = 1; const std::string& name : catalogue.lesson_names())
            fmt::print("  {:<14}{}. {}\n", name, number++, catalogue.open(name).about);
        fmt::print("\nStages\n");
        for (const std::string& name : catalogue.stage_names())
            print_step(make_step(catalogue.stage(name), ""));
        return;
    }
    Json report{{"pipelines", Json::array()}, {"stages", Json::array()}, {"lessons", Json::array()}};
    for (const std::string& name : catalogue.pipeline_names())
        report["pipelines"].push_back(pipeline_json(catalogue.open(name)));
    for (const std::string& name : catalogue.lesson_names())
        report["lessons"].push_back(pipeline_json(catalogue.open(name)));
    for (const std::string& name : catalogue.stage_names()) {
        const Step step = make_step(catalogue.stage(name), "");
        report["stages"].push_back({{"name", name},
                                    {"about", step.stage->about},
                                    {"inputs", step.stage->inputs},
                                    {"parameters", parameters_json(step)}});
    }
    print_json(report);
}

}  // namespace cleave
