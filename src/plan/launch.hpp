#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/host_function.hpp"
#include "core/image/image.hpp"
#include "core/timing/command_kind.hpp"
#include "language/pass.hpp"
#include "language/placement.hpp"
#include "plan/arguments.hpp"

namespace cleave {

/// When a launch runs: once at a simulation's start, at each of its steps, or once a frame.
enum class Phase { Start, Step, Draw };

/// The OpenCL C of a kernel. The text contains no parameter values or sizes, so changing those never causes a
/// build. Copies share the text.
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
        Plain,     ///< a kernel that runs as it is written in its file
        PerPixel,  ///< a kernel that the compiler wrote around pixel functions
        InLanes,   ///< the same, with the functions rewritten to compute sixteen pixels at once
    };

    static constexpr int member_count = 6;
    std::string entry;  ///< the kernel's name
    KernelSource source;
    Kind kind = Kind::Plain;
    /// Where the user's code in this kernel comes from. It is empty if all the code is built in.
    std::optional<SourceLocation> origin;
    bool has_barrier = false;                  ///< whether a plain kernel calls a barrier
    std::optional<Diagnostic> lanes_obstacle;  ///< the line that keeps a CPU's kernel from running in lanes

    /// The last argument of such a kernel is the height of its picture.
    bool is_generated() const { return kind != Kind::Plain; }
    bool is_users() const { return origin.has_value(); }
};

/// Describes how a kernel's work-items map to its picture, and whether they may be grouped differently.
struct WorkGroupLayout {
    static constexpr int member_count = 7;
    Size picture;
    Extent wanted{1, 1};        ///< work-items, before rounding up to whole groups
    std::optional<Size> tile;   ///< the pixels that one group covers, if known
    bool is_per_pixel = false;  ///< a work-item finds its pixel by get_global_id alone
    bool tests_bounds = true;   ///< if false, the group size must divide the number of work-items
    std::optional<std::string> fixed_because;  ///< the reason, if the kernel cannot use another group size
    /// If each work-item computes this many pixels of one column, `tile` follows from the group size.
    std::optional<int> column_rows;
};

/// A picture that one pass of a kernel computes or loads, and another pass of that kernel reads.
struct InnerPicture {
    static constexpr int member_count = 4;
    std::string name;
    Placement placement = Placement::Inline;
    std::size_t local_bytes = 0;  ///< in each work-group
    double repeats = 1;           ///< about how often each of its pixels is computed; infinite if unknown
};

/// A kernel, with its arguments and its work-items.
struct KernelCall {
    /// How the kernel is told where a slice of it begins.
    enum class Slicing { None, ByOffset, ByOrigin };

    static constexpr int member_count = 13;
    KernelCode code;
    std::vector<Argument> arguments;
    Extent items{1, 1};
    std::optional<Extent> group_size;  ///< empty to let the driver choose
    WorkGroupLayout grouping;
    Slicing slicing = Slicing::None;
    /// These buffers are zeroed before the launch, because the kernel may not write every pixel.
    std::vector<std::size_t> cleared;
    bool is_in_place = false;
    /// The kernel only copies floats between a buffer and an image, so a driver copy can replace it.
    bool is_copy = false;
    /// The kernel can work on buffers that hold only some of their rows.
    bool in_tiles = false;
    /// For a tiled plan: the location of a user's loop whose end may depend on the pixels that it reads.
    std::optional<SourceLocation> unbounded_loop;
    Extent first_item{0, 0};  ///< the global offset of the whole launch
    std::vector<InnerPicture> inner_pictures;

    /// Sets the group size, and rounds the number of work-items up from `wanted` to whole groups.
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

    static constexpr int member_count = 6;
    Work work;
    /// The stages that the launch computes. It is empty if the engine added the launch to convert or shrink a
    /// picture.
    Strings stages;
    std::vector<std::size_t> written;  ///< the buffers that receive those stages' results
    Phase phase = Phase::Draw;         ///< a plan's launches are sorted by phase
    /// The launch serves only the view and is not part of the chain. Such launches come last and are not
    /// timed.
    bool for_view = false;
    /// If set, the launch may correct the picture in its first buffer. It then sets the flag in its last
    /// buffer, and the user is told this. Such a launch is not timed.
    std::optional<Diagnostic> note;

    bool is_kernel() const { return std::holds_alternative<KernelCall>(work); }
    bool is_host_call() const { return std::holds_alternative<HostCall>(work); }
    bool is_users_kernel() const { return is_kernel() && kernel().code.is_users(); }
    bool can_be_sliced() const { return is_kernel() && kernel().slicing != KernelCall::Slicing::None; }
    bool is_timed() const { return !for_view && !note && phase != Phase::Start; }

    /// Returns the kernel call. `is_kernel()` must be true.
    const KernelCall& kernel() const { return std::get<KernelCall>(work); }
    KernelCall& kernel() { return std::get<KernelCall>(work); }

    /// Returns the name of the kernel or the function, or the direction of the transfer.
    std::string name() const;
    CommandKind command_kind() const;
    /// Returns the buffers that the launch uses, in the order of its arguments.
    std::vector<std::size_t> buffers() const;
};

Extent extent_of(Size size);

/// Returns the work-group size for a kernel that has one work-item for each pixel.
Extent pixel_group(std::size_t max_group_size, std::size_t wanted_items = 128);

}  // namespace cleave
