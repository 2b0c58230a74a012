#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns a check that a value is a number in a range. Its message is plainer than that of CLI11's own range
/// check.
std::function<std::string(const std::string&)> number_check(double least, double most, bool whole) {
    return [=](const std::string& text) {
        const auto number = parse_number(text);
        if (number && *number >= least && *number <= most &&
            (!whole || text.find_first_not_of("0123456789") == std::string::npos))
            return std::string();
        return fmt::format("must be a {}number from {} to {}, not '{}'", whole ? "whole " : "", least, most,
                           text);
    };
}

void refuse_extras(const CLI::App& app) {
    const Strings extras = app.remaining();
    const auto extra = std::ranges::find_if(extras, [](const std::string& word) { return word != "--"; });
    if (extra == extras.end()) return;
    if (!extra->starts_with('-')) throw UsageError("unexpected '{}'; inputs are given with -i FILE", *extra);
    Strings known;
    for (const CLI::Option* option : app.get_options())
        for (const std::string& name : option->get_lnames())
            if (!option->get_group().empty()) known.push_back("--" + name);
    throw UsageError("{}",
                     unknown_name(app.get_name() + " option", extra->substr(0, extra->find('=')), known));
}

/// Throws if an option that takes one value was given two different ones. Repeating the same value is
/// allowed.
void refuse_conflicting_values(const CLI::App& app) {
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() == 0 || option->get_lnames().empty() ||
            option->get_multi_option_policy() != CLI::MultiOptionPolicy::TakeLast)
            continue;
        const Strings& values = option->results();
        if (std::ranges::count(values, values.back()) != std::ssize(values))
            throw UsageError("--{} takes one value, and was given {}", option->get_lnames()[0],
                             fmt::join(values, " and "));
    }
}

}  // namespace

Option& Option::value_name(const std::string& name) {
    option_->type_name(name);
    return *this;
}

Option& Option::number(double least, double most) {
    return checked(number_check(least, most, false));
}

Option& Option::whole_number(int least, int most) {
    return checked(number_check(least, most, true));
}

Option& Option::one_of(const Strings& words) {
    option_->check(CLI::IsMember(words).description(""));
    return value_name(fmt::format("{}", fmt::join(words, "|")));
}

Option& Option::one_of_any_case(const Strings& words) {
    option_->transform(CLI::IsMember(words, CLI::ignore_case).description(""));
    return *this;
}

Option& Option::rewritten(const std::function<std::string(std::string)>& rewrite) {
    option_->transform(rewrite);
    return *this;
}

Option& Option::checked(std::function<std::string(const std::string&)> validate) {
    option_->check(std::move(validate));
    return *this;
}

Option& Option::excludes(const Strings& others) {
    for (const std::string& other : others) option_->excludes(other);
    return *this;
}

Option& Option::takes_many() {
    option_->allow_extra_args(true);
    return *this;
}

Option& Option::required() {
    option_->required();
    return *this;
}

Option& Option::hidden() {
    option_->group("");
    return *this;
}

template <typename Value>
Option Command::option(const std::string& name, Value& value, const std::string& help) {
    CLI::Option& added = *app_.add_option(name, value, help);
    if constexpr (std::is_same_v<Value, Strings>) added.allow_extra_args(false)->take_all();
    if (added.get_positional()) added.type_name("");
    return Option(added);
}

template Option Command::option(const std::string&, std::string&, const std::string&);
template Option Command::option(const std::string&, Strings&, const std::string&);
template Option Command::option(const std::string&, int&, const std::string&);
template Option Command::option(const std::string&, double&, const std::string&);
template Option Command::option(const std::string&, std::optional<int>&, const std::string&);
template Option Command::option(const std::string&, std::optional<double>&, const std::string&);

Option Command::option_calling(const std::string& name, const std::function<void(const std::string&)>& take,
                               const std::string& help) {
    return Option(*app_.add_option_function<std::string>(name, take, help));
}

Option Command::flag(const std::string& name, bool& is_given, const std::string& help) {
    return Option(*app_.add_flag(name, is_given, help));
}

void Command::under_heading(const std::string& heading, const std::function<void()>& add) {
    const std::string usual = app_.option_defaults()->get_group();
    app_.option_defaults()->group(heading);
    add();
    app_.option_defaults()->group(usual);
}

Strings Command::given(const std::optional<std::string>& heading) const {
    Strings names;
    for (const CLI::Option* option : std::as_const(app_).get_options())
        if (option->count() > 0 && !option->get_lnames().empty() &&
            (!heading || option->get_group() == *heading))
            names.push_back("--" + option->get_lnames()[0]);
    return names;
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>(
          "cleave runs chains of OpenCL kernels into OpenGL textures, and shows what each one costs.",
          "cleave")) {
    app_->set_version_flag("--version", "cleave " CLEAVE_VERSION);
    app_->footer(
        "With no command, cleave runs `view`. PIPELINE is a built-in pipeline or stage (see `cleave list`),\n"
        "a .toml chain, a .cl file, or a picture or grid to open. For a command's options: cleave COMMAND "
        "--help");
}

CommandLine::~CommandLine() = default;

Command& CommandLine::add(const std::string& name, const std::string& about, bool& json,
                          Command::Action action) {
    Command& command = add(name, about, std::move(action));
    command.app_.allow_extras();
    command.app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    command.flag("--json", json, "Print the results as JSON");
    return command;
}

Command& CommandLine::add(const std::string& name, const std::string& about, Command::Action action) {
    CLI::App& app = *app_->add_subcommand(name, about);
    app.footer("");
    if (about.empty()) app.group("");
    return commands_.emplace(name, Command(app, std::move(action))).first->second;
}

Strings CommandLine::names() const {
    const auto is_listed = [](const CLI::App* app) { return !app->get_group().empty(); };
    return strings_of(std::as_const(*app_).get_subcommands(is_listed), &CLI::App::get_name);
}

const Command* CommandLine::parse(Strings arguments) {
    put_command_first(arguments);
    std::ranges::reverse(arguments);
    try {
        app_->require_subcommand(1);
        app_->parse(arguments);
    } catch (const CLI::Success& done) {
        app_->exit(done);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}", error.what());
    }
    const Command& command = commands_.at(app_->get_subcommands().at(0)->get_name());
    refuse_extras(command.app_);
    refuse_conflicting_values(command.app_);
    for (const Command::Check& check : command.checks_) check(command.given());
    return &command;
}

bool CommandLine::takes_value(const std::string& option) const {
    return std::ranges::any_of(commands_, [&](const auto& entry) {
        const CLI::Option* found = entry.second.app_.get_option_no_throw(option);
        return found != nullptr && found->get_expected_min() > 0;
    });
}

/// Moves the command's name to the front, because the user may type it after options. Inserts `view` if there
/// is no command.
void CommandLine::put_command_first(Strings& arguments) const {
    // Find the first word that is neither an option nor an option's value.
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "--")
        word += takes_value(*word) && word + 1 != arguments.end() ? 2 : 1;
    const bool has_word = word != arguments.end();

    const Strings listed = names();
    if (has_word && *word == "help") {
        arguments = {word + 1 != arguments.end() && find_name(listed, word[1]) ? word[1] : "--help",
                     "--help"};
    } else if (has_word && commands_.contains(*word)) {
        std::rotate(arguments.begin(), word, word + 1);
    } else if (const auto query = std::ranges::find_first_of(arguments, Strings{"--help", "-h", "--version"});
               query != arguments.end() && !has_word) {
        arguments = {*query};
    } else {
        const bool has_operand = has_word && word + 1 != arguments.end() && !word[1].starts_with('-');
        if (has_operand && word->find_first_of("./-") == std::string::npos && nearest_name(listed, *word))
            throw UsageError("{}", unknown_name("command", *word, listed));
        arguments.insert(arguments.begin(), "view");
    }
}

}  // namespace cleave
