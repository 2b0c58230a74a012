#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "catalogue/catalogue.hpp"
#include "core/strings.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cleave {

/// One option of a command. Each of its functions adds a rule, and returns the option so that calls can be
/// chained.
class Option {
public:
    explicit Option(CLI::Option& option) : option_(&option) {}

    /// Sets what stands for the value in the help, such as "FILE".
    Option& value_name(const std::string& name);
    Option& number(double least, double most);
    Option& whole_number(int least, int most);
    Option& one_of(const Strings& words);
    /// As `one_of`, but in any letter case.
    Option& one_of_any_case(const Strings& words);
    /// `rewrite` changes the value before it is checked.
    Option& rewritten(std::function<std::string(std::string)> rewrite);
    /// `complaint` returns what is wrong with a value, or an empty string.
    Option& checked(std::function<std::string(const std::string&)> complaint);
    /// The others must have been added already.
    Option& excludes(const Strings& others);
    /// For a list: it takes all the words that follow, and not one each time that it is given.
    Option& takes_many();
    Option& required();
    Option& hidden();

private:
    CLI::Option* option_;
};

/// One command, such as `render`: its options, and what it does. The variables that options are read into
/// must last until it has run.
class Command {
public:
    using Action = std::function<void(const Catalogue&)>;
    /// Is given the long names of the options that were typed, as "--size". It throws a UsageError to refuse
    /// them.
    using Check = std::function<void(const Strings& given)>;

    Command(CLI::App& app, Action action) : app_(app), action_(std::move(action)) {}

    /// `name` is as "--size", "-o,--output", or "FILE" for a word that is no option. `Value` is a string, a
    /// number, an optional number, or Strings for an option that may be repeated.
    template <typename Value>
    Option option(const std::string& name, Value& value, const std::string& help);
    Option option_calling(const std::string& name, const std::function<void(const std::string&)>& take,
                          const std::string& help);
    Option flag(const std::string& name, bool& is_given, const std::string& help);

    /// The options that `add` adds stand under their own heading in the help.
    void under_heading(const std::string& heading, const std::function<void()>& add);
    /// Checks run in the order that they were added, before the command does.
    void check(Check check) { checks_.push_back(std::move(check)); }

    /// Returns the long names of the options that were typed, or only of those under one heading.
    Strings given(const std::optional<std::string>& heading = std::nullopt) const;
    void run(const Catalogue& catalogue) const { action_(catalogue); }

private:
    friend class CommandLine;

    CLI::App& app_;
    Action action_;
    std::vector<Check> checks_;
};

/// The program's commands, and the parser that picks one. Only its source includes CLI11, which is slow to
/// compile.
class CommandLine {
public:
    CommandLine();
    ~CommandLine();
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;

    /// Adds a command that has the flag --json, and refuses unknown words with a hint of what was meant.
    Command& add(const std::string& name, const std::string& about, bool& json, Command::Action action);
    /// Adds a command that prints no results. With no `about`, the help leaves it out.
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
