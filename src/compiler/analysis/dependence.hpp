#pragma once

#include <optional>
#include <set>

#include "language/typed/module.hpp"

namespace cleave {

/// The parts of a function that may differ between two calls whose arguments differ only in certain places.
/// The rest could be computed once for both calls.
class Dependence {
public:
    /// `arguments` are the indices of those that differ.
    Dependence(const typed::Module& module, const typed::Function& function, std::set<std::size_t> arguments);

    const typed::Function& function() const { return function_; }

    bool includes(std::size_t variable) const { return variables_.contains(variable); }
    bool includes(const typed::Expression& expression) const;
    /// Returns whether the statement differs as a whole. An `if` or a loop that does not may still hold
    /// statements that do.
    bool includes(const typed::Statement& statement) const { return statements_.contains(&statement); }

    /// Returns whether the calls may return at different places.
    bool includes_a_return() const { return includes_a_return_; }

private:
    /// The statements that `continue` and `break` would leave.
    struct Targets {
        const typed::Statement *continued = nullptr, *broken = nullptr;
    };

    void visit(const typed::Statement& statement, Targets targets);
    void include_changes(const typed::Statement& statement);
    void include_jumps(const typed::Statement& statement, Targets targets);

    const typed::Module& module_;
    const typed::Function& function_;
    std::set<std::size_t> variables_;
    std::set<const typed::Statement*> statements_;
    bool includes_a_return_ = false;
};

/// Returns the variable that a place is a part of, or that points to it, if there is one.
std::optional<std::size_t> variable_of(const typed::Expression& place);

/// Returns whether a variable can be changed through a value of that type.
bool points_to_variables(const typed::Module& module, typed::TypeId type);

}  // namespace cleave
