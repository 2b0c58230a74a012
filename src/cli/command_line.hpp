#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "core/strings.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cleave {

/// An Option is a handle to one option of a command. Each member function adds a rule, and returns the option
/// so that calls can be chained.
class Option {
public:
    explicit Option(CLI::Option& option) : option_(&option) {}

    /// Sets the placeholder that stands for the value in the help, such as "FILE".
    Option& value_name(const std::string& name);
    Option& number(double least, double most);
    Option& whole_number(int least, int most);
    Option& one_of(const Strings& words);
    /// Accepts only the given words, in any letter case.
    Option& one_of_any_case(const Strings& words);
    /// Passes the value through `rewrite` before it is checked.
    Option& rewritten(const std::function<std::string(std::string)>& rewrite);
    /// Adds a check. `validate` returns what is wrong with a value, or an empty string if the value is valid.
    Option& checked(std::function<std::string(const std::string&)> validate);
    /// Refuses this option together with any of `others`, which must have been added already.
    Option& excludes(const Strings& others);
    /// Makes a list option take all the words that follow it. By default it takes one word each time it is
    /// given.
    Option& takes_many();
    Option& required();
    Option& hidden();

private:
    CLI::Option* option_;
};

/// A Command is one subcommand, such as `render`, with its options and the function that runs it. The
/// variables that the options are parsed into must stay alive until the command has run.
class Command {
public:
    using Action = std::function<void(const Catalogue&)>;
    /// A Check receives the long names of the options that the user typed, such as "--size". It throws a
    /// UsageError to refuse them.
    using Check = std::function<void(const Strings& given)>;

    Command(CLI::App& app, Action action) : app_(app), action_(std::move(action)) {}

    /// Adds an option that is parsed into `value`. `name` has the form "--size" or "-o,--output", or "FILE"
    /// for a positional argument. `Value` is a string, a number, an optional number, or Strings for an option
    /// that may be repeated.
    template <typename Value>
    Option option(const std::string& name, Value& value, const std::string& help);
    /// Adds an option that passes its value to `take`.
    Option option_calling(const std::string& name, const std::function<void(const std::string&)>& take,
                          const std::string& help);
    Option flag(const std::string& name, bool& is_given, const std::string& help);

    /// Calls `add`, and lists the options that it adds under `heading` in the help.
    void under_heading(const std::string& heading, const std::function<void()>& add);
    /// Adds a check. Checks run before the command, in the order that they were added.
    void check(Check check) { checks_.push_back(std::move(check)); }

    /// Returns the long names of the options that the user typed. With a `heading`, it returns only those
    /// listed under it.
    Strings given(const std::optional<std::string>& heading = std::nullopt) const;
    void run(const Catalogue& catalogue) const { action_(catalogue); }

private:
    friend class CommandLine;

    CLI::App& app_;
    Action action_;
    std::vector<Check> checks_;
};

/// A CommandLine holds the program's commands, and parses the arguments to pick one. It wraps CLI11, which is
/// slow to compile, so that only one source file includes that library.
class CommandLine {
public:
    CommandLine();
    ~CommandLine();
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;

    /// Adds a command that has the flag --json. The command refuses an unknown option, and suggests the
    /// nearest known one.
    Command& add(const std::string& name, const std::string& about, bool& json, Command::Action action);
    /// Adds a command that has no --json flag. If `about` is empty, the help does not list the command.
    Command& add(const std::string& name, const std::string& about, Command::Action action);

    /// Returns the names of the commands that the help lists.
    Strings names() const;

    /// Reads the options into their variables, and returns the command to run. Returns null if it has printed
    /// the help or the version instead. Throws UsageError.
    const Command* parse(Strings arguments);

private:
    bool takes_value(const std::string& option) const;
    void put_command_first(Strings& arguments) const;

    std::unique_ptr<CLI::App> app_;
    std::map<std::string, Command> commands_;
};

}  // namespace cleave
