#pragma once

#include <memory>

#include "core/host_function.hpp"
#include "core/image/image.hpp"
#include "core/timing/command_kind.hpp"
#include "language/pass.hpp"
#include "plan/arguments.hpp"

namespace cleave {

/// When a launch runs: once at a simulation's start, at each of its steps, or once a frame.
enum class Phase { Start, Step, Draw };

/// The OpenCL C of a kernel. It holds no parameter's value and no size, so changing those never compiles
/// anything. Copies share the text.
class KernelSource {
public:
    KernelSource() = default;
    explicit KernelSource(std::string text)
        : text_(std::make_shared<const std::string>(std::move(text))), key_(key_of<CodeKey>(*text_)) {}

    std::string_view text() const { return text_ ? *text_ : std::string_view(); }
    CodeKey key() const { return key_; }
    bool operator==(const KernelSource& other) const { return key_ == other.key_; }

private:
    std::shared_ptr<const std::string> text_;
    CodeKey key_;
};

/// The part of a launch that changes only when the code does.
struct KernelCode {
    enum class Kind {
        Plain,      ///< a kernel that stands in its file as it runs
        Generated,  ///< a kernel that the compiler wrote around pixel functions
    };

    static constexpr int member_count = 5;
    std::string entry;  ///< the kernel's name
    KernelSource source;
    Kind kind = Kind::Plain;
    std::optional<SourceLocation>
        origin;                ///< where a user's code in it is from; nothing if all of it is built in
    bool has_barrier = false;  ///< in a plain kernel's file

    bool is_users() const { return origin.has_value(); }
};

/// How a kernel's work-items lie on its picture, and how else they may be grouped.
struct WorkGroupLayout {
    static constexpr int member_count = 6;
    Size picture;
    Extent wanted{1, 1};                       ///< work-items, before they are rounded up to whole groups
    std::optional<Size> tile;                  ///< the pixels of one group, where that is known
    bool is_per_pixel = false;                 ///< a work-item finds its pixel by get_global_id alone
    bool tests_bounds = true;                  ///< otherwise its groups must divide its work-items
    std::optional<std::string> fixed_because;  ///< why it cannot take another size of group
};

/// A kernel, with its arguments and its work-items.
struct KernelCall {
    /// How the kernel is told where a slice of it begins.
    enum class Slicing { None, ByOffset, ByOrigin };

    static constexpr int member_count = 11;
    KernelCode code;
    std::vector<Argument> arguments;
    Extent items{1, 1};
    std::optional<Extent> group_size;  ///< nothing leaves it to the driver
    WorkGroupLayout grouping;
    Slicing slicing = Slicing::None;
    std::vector<std::size_t> cleared;  ///< buffers to fill with zeros first, as the kernel may skip parts
    bool is_in_place = false;
    bool is_copy = false;   ///< it only moves floats between a buffer and an image, as the driver can too
    bool in_tiles = false;  ///< it can work on buffers that hold only some of their rows
    std::optional<SourceLocation>
        open_loop;  ///< in tiles: a user's loop whose end may depend on what it reads

    /// Gives it enough groups of that size to cover `wanted` work-items.
    void cover(Extent wanted, Extent group);
};

/// A copy of one buffer between the device and the host.
struct BufferTransfer {
    enum class Direction { ToHost, ToDevice };

    static constexpr int member_count = 2;
    Direction direction = Direction::ToHost;
    std::size_t buffer = 0;
};

/// A C++ function that runs in place of a kernel, on the host's copies of some buffers.
struct HostCall {
    static constexpr int member_count = 5;
    std::string name;
    host::Function function = nullptr;
    std::vector<std::size_t> inputs;
    std::size_t output = 0;
    Variables numbers;
};

/// One command of a plan.
struct Launch {
    using Work = std::variant<KernelCall, BufferTransfer, HostCall>;

    static constexpr int member_count = 5;
    Work work;
    Strings stages;  ///< that it computes; none if the engine has added it, to convert or to shrink a picture
    std::vector<std::size_t> written;  ///< the buffers that get those stages' results
    Phase phase = Phase::Draw;         ///< a plan's launches are in this order
    bool for_view = false;  ///< it is no part of the chain, so it is not timed; such launches come last

    bool is_kernel() const { return std::holds_alternative<KernelCall>(work); }
    bool is_host_call() const { return std::holds_alternative<HostCall>(work); }
    bool is_users_kernel() const { return is_kernel() && kernel().code.is_users(); }
    bool can_be_sliced() const { return is_kernel() && kernel().slicing != KernelCall::Slicing::None; }
    bool is_timed() const { return !for_view && phase != Phase::Start; }

    /// Only for a launch that `is_kernel`.
    const KernelCall& kernel() const { return std::get<KernelCall>(work); }
    KernelCall& kernel() { return std::get<KernelCall>(work); }

    /// Returns the name of the kernel or the function, or the direction of the transfer.
    std::string name() const;
    CommandKind command_kind() const;
    /// Returns the buffers that it uses, in the order of its arguments.
    std::vector<std::size_t> buffers() const;
};

Extent extent_of(Size size);

/// Returns the work-group for a kernel that has a work-item for each pixel.
Extent pixel_group(std::size_t max_group_size);

}  // namespace cleave
