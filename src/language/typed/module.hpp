#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.hpp"
#include "language/typed/code.hpp"

namespace cleave::typed {

/// The bytes of the source from `begin` to just before `end`.
struct Span {
    static constexpr int member_count = 2;
    std::size_t begin = 0, end = 0;

    bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
    std::size_t size() const { return end - begin; }
};

/// Replaces all the characters in a span with spaces, except its line endings.
void blank_out(std::string& source, Span span);

struct Variable {
    static constexpr int member_count = 3;
    std::string name;
    TypeId type = 0;
    bool is_local = false;  ///< a work-group shares it
};

/// How one of a function's arguments is declared.
struct Argument {
    static constexpr int member_count = 7;
    std::string name;
    /// The type, or what it points to, in the engine's terms: "float4", "Image" or "RangeMin", for example.
    std::string type;
    std::optional<AddressSpace> points_into;
    bool is_read_only = false;   ///< a read_only image, or a pointer to constants
    bool is_write_only = false;  ///< a write_only image
    std::string comment;         ///< the comment beside or just above it, without the comment marks
    SourceLocation origin;

    bool is_image() const { return type == "image2d_t"; }
    /// Returns whether the argument is a value of that type, rather than a pointer to one.
    bool is(std::string_view value_type) const { return !points_into && type == value_type; }
};

struct Function {
    enum class Role { Helper, Stage, Kernel };

    static constexpr int member_count = 16;
    std::string name;
    Role role = Role::Helper;
    SourceLocation origin;
    /// Where it is in the source. This is empty for the engine's helpers, and for a function that a macro
    /// makes, which has no text of its own.
    Span span;
    bool can_become_static = false;  ///< it is not static yet, and no earlier declaration says otherwise
    bool is_built_in = false;        ///< one of the engine's helpers, such as `keep_alpha`
    bool shares_memory = false;      ///< it has a local variable in OpenCL's sense, or uses a volatile one
    TypeId result = 0;
    std::string result_name;  ///< the result's type in the engine's terms, such as "Pixel", or a struct as it
                              ///< is written
    std::vector<Argument> arguments;
    std::vector<Variable> variables;  ///< the arguments come first
    Statement body;
    std::optional<std::array<std::size_t, 2>> group_size;  ///< from reqd_work_group_size
    std::set<std::size_t> callees;
    std::set<std::string> built_ins;  ///< the functions of OpenCL that it calls
    Diagnostics diagnostics;          ///< about its body
};

/// A variable outside any function, which OpenCL C makes constant.
struct Constant {
    static constexpr int member_count = 3;
    std::string name;
    TypeId type = 0;
    Expression value;
};

/// What is needed to give the source's own text to a driver, beside other sources.
struct SourceMap {
    static constexpr int member_count = 8;
    // A name that the source declares outside its functions is renamed in one of these two ways.
    std::set<std::size_t> name_ends;          ///< the offset just past each mention of the name
    std::set<std::string> names_to_redefine;  ///< with a macro, where its mentions cannot all be edited
    std::set<std::string> macros;             ///< the macros that the source defines
    std::vector<Span> directives;             ///< the preprocessor's lines, apart from pragmas
    std::vector<Span> stage_keywords;
    // Only some drivers accept these two, and published kernels have them.
    std::set<std::size_t> unmarked_constants;  ///< where a variable outside any function lacks `constant`
    std::vector<Span> size_arguments;          ///< each `size_t` that is the type of a kernel's argument
    /// The declarations that use `Image` or another part of a pixel stage.
    std::vector<Span> needing_helpers;

    /// Replaces the code in a span of the source with spaces. Its directives stay, since they affect what
    /// follows.
    void blank_out_code(std::string& source, Span span) const;
};

/// A word or a sign of the code that the compiler sees.
struct Word {
    static constexpr int member_count = 3;
    std::string text;
    std::size_t offset = 0;
    Position position;
};

/// The typed form of one file of OpenCL C, with its includes.
struct Module {
    static constexpr int member_count = 8;
    Strings files;
    std::vector<Type> types;
    std::vector<Constant> constants;
    std::vector<Function> functions;  ///< the source's own come first, in their order
    Diagnostics diagnostics;          ///< about anything outside the functions' bodies
    SourceMap source_map;
    /// The macros that the source tests and that only a driver can define, such as `cl_khr_fp64`.
    std::set<std::string> driver_macros;
    std::vector<Word> words;  ///< empty unless they were asked for

    const Type& type_of(const Expression& expression) const { return types[expression.type]; }
    SourceLocation location_of(Position position) const {
        return {files.at(position.file), position.line, position.column};
    }

    /// Returns the index of the stage or kernel with that name, if there is one.
    std::optional<std::size_t> find_entry(std::string_view name) const;

    /// Returns the function and all that it calls, directly or not.
    std::set<std::size_t> reachable_from(std::size_t function) const;

    /// Returns whether a function calls itself, directly or not.
    bool is_recursive(std::size_t function) const;

    /// Returns the functions of OpenCL that a function calls, directly or not.
    std::set<std::string> built_ins_of(std::size_t function) const;

    /// Returns whether a function is needed only by stages or kernels other than `entry`.
    std::vector<bool> foreign_to(std::size_t entry) const;

    /// Returns the errors and warnings that concern a stage or kernel. Those in the file's other stages do
    /// not, since they may be written for another type of `Pixel`.
    Diagnostics diagnostics_for(std::size_t entry) const;
};

bool has_errors(const Diagnostics& diagnostics);

/// Throws a CodeError with the errors among the diagnostics, if there are any.
void require_no_errors(Diagnostics diagnostics);

}  // namespace cleave::typed
