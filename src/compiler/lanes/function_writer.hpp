#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/lanes/program.hpp"

namespace cleave::lanes {

/// A part of a function that some lanes can leave or skip while others go on.
struct Region {
    enum class Kind {
        Function,
        Branch,
        Loop,
        Iteration,  ///< one pass through a loop's body, which `continue` leaves
        Switch,
    };

    Kind kind = Kind::Function;
    const typed::Statement* statement = nullptr;
    std::string mask;   ///< the variable that says which lanes are still in it; empty if all stay together
    std::string label;  ///< at its end, once something jumps there
    int jumps_to_label = 0;
    bool can_continue = false;  ///< an Iteration of a loop whose head holds its whole step
};

/// What has been learnt about a function. Code is written on the assumption that everything is uniform, and
/// written again whenever that proves wrong. Facts only ever move towards Varying, so this ends.
struct FunctionFacts {
    std::map<std::size_t, Layout> variables;
    std::optional<Variation> result;
    std::set<std::pair<const typed::Statement*, Region::Kind>> masked_regions;
    bool have_changed = false;
};

/// Holds the lines, the names and the masks of one function while it is written.
class FunctionWriter {
public:
    FunctionWriter(Program& owner, const typed::Function& source, FunctionFacts& known);

    const typed::Type& type(typed::TypeId id) const { return program.module().types[id]; }
    [[noreturn]] void refuse(std::string_view what) const { program.refuse(position, what); }
    std::string declaration(typed::TypeId id, Layout layout, const std::string& name) const {
        return program.declaration(id, layout, name, position);
    }

    void add(std::string line) { lines_.push_back(std::move(line)); }
    void add(Strings more);
    /// Adds lines in braces, after a head such as "if (n > 0)". The head "else" continues the previous block.
    void add_block(const std::string& head, Strings body);
    /// Returns the lines that `write` adds, instead of adding them.
    Strings lines_of(const std::function<void()>& write);
    Strings take_lines() { return std::move(lines_); }

    /// Returns a name that nothing else in the function has.
    std::string fresh_name(const std::string& stem);
    const std::string& name_of_variable(std::size_t index) const { return variable_names_[index]; }
    /// Returns code that can be repeated cheaply, after storing the number in a new variable if need be.
    Code named(const Code& number);
    /// Stores the number in a new variable, so that later statements cannot change it.
    Code copied(const Code& number, const std::string& stem = "t");

    void require_room_on_stack() const;

    /// Records that the variable's scope begins here.
    void begin_scope(std::size_t variable) { scope_depths_[variable] = regions.size(); }
    /// Returns the mask of the lanes that are on, or nothing if all are.
    std::optional<Code> mask();
    Code mask_or_all();
    /// Returns whether a lane that is off could later read the place, so that a store must spare that lane.
    bool must_spare_lanes(const Place& place) const;
    /// Returns the index of the innermost region that has a mask, if there is one.
    std::optional<std::size_t> innermost_masked() const;

    /// Opens a region. It gets a mask of its own if the facts say that lanes leave it at different times.
    void enter(Region::Kind kind, const typed::Statement* statement);
    /// Opens a branch for the lanes in `lanes`, which must be a variable that may be changed.
    void enter_branch(const Code& lanes) { regions.push_back({Region::Kind::Branch, nullptr, lanes.text}); }
    /// Closes the innermost region, and returns the line with its label if anything jumps there.
    Strings leave();
    /// Returns the statement that jumps to the end of a region.
    std::string exit_from(std::size_t region);
    void require_mask(std::size_t region);

    Program& program;
    const typed::Function& function;
    FunctionFacts& facts;
    Specialisation written;
    std::vector<Region> regions;
    std::vector<Place> assigned_places;  ///< of the assignments that are being written, innermost last
    std::string result_name;
    typed::Position position;  ///< of the code that is being written, for messages

private:
    Strings lines_;
    Strings variable_names_;
    std::set<std::string> names_;
    std::map<std::string, int> name_counts_;
    std::map<std::size_t, std::size_t> scope_depths_;  // how many regions enclose each variable's declaration
};

}  // namespace cleave::lanes
