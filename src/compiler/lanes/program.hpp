#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/lanes/values.hpp"
#include "core/error.hpp"
#include "language/typed/module.hpp"

namespace cleave::lanes {

/// This error says which part of a stage cannot run in lanes. The stage can still run a pixel at a time.
class Obstacle : public Error {
public:
    using Error::Error;
};

/// How a variable or an argument is stored. A pointer that varies is a uniform address and an offset for each
/// lane.
struct Layout {
    Variation variation = Variation::Uniform;
    bool points_to_varying = false;

    auto operator<=>(const Layout&) const = default;
};

/// The ways in which a picture can be read, which depend on how the lanes' places differ.
enum class Access {
    Pixel,   ///< all the lanes read one pixel
    Lanes,   ///< they read neighbouring pixels of one row
    Gather,  ///< each reads wherever it likes
};

inline std::string name_of(Access access) {
    return access == Access::Pixel ? "pixel" : access == Access::Lanes ? "lanes" : "gather";
}

/// A function, for one choice of how its arguments differ between the lanes.
struct Specialisation {
    struct Key {
        std::size_t function = 0;
        std::vector<Layout> arguments;
        bool is_masked = false;  ///< some lanes may be off when it is called
        bool must_vary = false;  ///< its result is wanted as vectors, even if it is the same in every lane

        auto operator<=>(const Key&) const = default;
    };

    std::string name;
    std::string definition;  ///< without a word about inlining
    Variation result = Variation::Uniform;
    bool takes_mask = false;
    bool remembers = false;  ///< its last argument is the table of lanes/recent_results.h
    /// The pointers among its arguments through which it must be able to store a value for each lane.
    std::set<std::size_t> needs_varying_targets;

    /// Roughly how many vector operations it has, with its helpers inlined and its short loops unrolled.
    std::size_t weight = 0;
    /// It asks for a loop to be unrolled, which may need its caller's constants.
    bool needs_inlining = false;
    /// How many numbers that vary its variables hold, and the most that a helper adds while it runs.
    std::size_t own_scalars = 0, callees_scalars = 0;
    std::vector<const Specialisation*> calls;
    std::vector<std::pair<std::string, Access>> reads;  ///< each read's helper, such as "colour_at"
    std::set<std::string> remembered;                   ///< the definitions of the calls that it remembers
    std::set<std::string> headers;                      ///< the files of kernels/engine/lanes that it needs
};

/// Rewrites the functions of one stage to run in lanes, as ISPC does: each value that differs between pixels
/// becomes a vector, and a mask says which lanes a branch or a loop applies to.
class Program {
public:
    struct Options {
        std::string suffix;              ///< makes the program's names unique within its kernel
        std::size_t read_weight = 1;     ///< the weight of a read, which is large if a stage is fused into it
        bool reports_rows_read = false;  ///< lanes that are off must then not even name a row
    };

    /// The module must outlive the program.
    Program(const typed::Module& module, Options options) : module_(module), options_(std::move(options)) {}

    /// Writes a function and the helpers that it calls, unless they are written already. Throws an Obstacle.
    const Specialisation& specialise(const Specialisation::Key& key, typed::Position call);

    /// Returns the specialisations and all that they call, with each after its callees.
    static std::vector<const Specialisation*> with_callees(const std::vector<const Specialisation*>& entries);

    /// Returns the OpenCL C of those functions, with the types and the constants that they use.
    std::string source(const std::vector<const Specialisation*>& entries) const;

    const typed::Module& module() const { return module_; }
    const Options& options() const { return options_; }

    /// Returns the declaration of a variable, or the name of its type if `name` is empty.
    std::string declaration(typed::TypeId type, Layout layout, const std::string& name, typed::Position use);
    /// These define a constant, or a function that loads or stores at an offset for each lane, and return its
    /// name.
    std::string constant(std::size_t index);
    std::string gather(typed::Scalar scalar, typed::AddressSpace space);
    std::string scatter(typed::Scalar scalar);

    /// Returns false for the engine's structs, such as `Image`. They stay uniform even in a struct that
    /// varies.
    bool can_vary(typed::TypeId type) const;

    /// Returns the size of the scalars in a type, if they all have one size and no padding lies between them.
    /// Such an object can be read as another such type in lanes, just as it can for one pixel.
    std::optional<std::size_t> common_scalar_bytes(typed::TypeId type) const;

    [[noreturn]] void refuse(typed::Position position, std::string_view what) const;

private:
    std::string record_name(typed::TypeId type, bool varies, typed::Position use);
    std::string unique_name(const std::string& stem);
    std::string define_once(std::string name, const std::string& definition);

    const typed::Module& module_;
    Options options_;
    std::map<Specialisation::Key, std::unique_ptr<Specialisation>> specialisations_;
    std::set<std::size_t> being_written_;
    std::map<std::pair<typed::TypeId, bool>, std::string> records_;
    std::map<std::size_t, std::string> constants_;
    std::set<std::string> names_;
    std::string definitions_;
};

}  // namespace cleave::lanes
