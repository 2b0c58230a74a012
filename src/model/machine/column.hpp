#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "model/machine/mask.hpp"

namespace cleave::model {

/// Holds a T for each lane, or a single T if they are all the same. Copies share their storage. Only the
/// lanes that were active when it was made may be read.
template <typename T>
class PerLane {
public:
    PerLane(T same = {}) : same_(same) {}

    /// Calls `make` for each lane of the mask.
    template <typename Make>
    static PerLane generate(const Mask& mask, Make make) {
        PerLane result;
        result.each_ = std::make_shared_for_overwrite<T[]>(mask.group_items());
        mask.for_each([&make, each = result.each_.get()](std::size_t lane) { each[lane] = make(lane); });
        return result;
    }

    /// Reads the lanes from a copy on the stack, so that a loop need not load the members again.
    struct Reader {
        const T* each;
        T same;

        T operator[](std::size_t lane) const { return each != nullptr ? each[lane] : same; }
    };

    Reader reader() const { return {each_.get(), same_}; }
    T operator[](std::size_t lane) const { return reader()[lane]; }
    bool is_uniform() const { return !each_; }
    bool is_always(T value) const { return is_uniform() && same_ == value; }

    /// Returns the same values, as a single one if the lanes of the mask agree.
    PerLane simplified(const Mask& mask) const {
        if (is_uniform()) return *this;
        const T first = each_[mask.first()];
        T differences = 0;
        mask.for_each([&, each = each_.get()](std::size_t lane) { differences |= each[lane] ^ first; });
        return differences == 0 ? PerLane(first) : *this;
    }

    /// Replaces the lanes of the mask, and keeps the others.
    void assign(const Mask& mask, const PerLane& from) {
        if (from.is_uniform() && is_always(from.same_)) return;
        if (each_.use_count() != 1) {
            auto own = std::make_shared_for_overwrite<T[]>(mask.group_items());
            if (each_)
                std::memcpy(own.get(), each_.get(), mask.group_items() * sizeof(T));
            else
                std::fill_n(own.get(), mask.group_items(), same_);
            each_ = std::move(own);
        }
        mask.for_each(
            [each = each_.get(), given = from.reader()](std::size_t lane) { each[lane] = given[lane]; });
    }

private:
    T same_;
    std::shared_ptr<T[]> each_;
};

/// A scalar or a pointer. An integer is extended to 64 bits as its sign says, and a float is in the low half.
using Bits = std::uint64_t;
inline constexpr Bits all_bits = ~Bits{0};

/// Says whether a value can be trusted. A result has the greatest origin of its operands.
using Origin = std::uint32_t;
namespace origin {
inline constexpr Origin known = 0;
/// The value was read beside atomics that change it. That is right only while it is used to decide on an
/// atomic.
inline constexpr Origin guessed = 1;
/// The value comes from a buffer that an earlier, sampled launch did not finish.
inline constexpr Origin unfinished = 2;
/// The variable or the byte has not been written. Reading it gives an origin from `first_unwritten_read` on,
/// which identifies that read. Only a later use of the value is a fault.
inline constexpr Origin unwritten = 3;
inline constexpr Origin first_unwritten_read = max_group_items;

/// Returns the origin of a value's other bits, if some of them may be unset.
inline Origin without_unwritten(Origin given) {
    return given < unwritten ? given : known;
}
}  // namespace origin

/// One scalar, for every lane of a work-group.
struct Column {
    PerLane<Bits> bits;
    PerLane<Origin> origins;
    /// The bits that were never written. This counts only in a lane whose origin says that there are some.
    PerLane<Bits> unset_bits = all_bits;

    Bits unset_in(std::size_t lane) const {
        return origins[lane] >= origin::unwritten ? unset_bits[lane] : 0;
    }

    void assign(const Mask& mask, const Column& from) {
        bits.assign(mask, from.bits);
        origins.assign(mask, from.origins);
        unset_bits.assign(mask, from.unset_bits);
    }
};

/// A value of any type, as the scalars that it consists of.
using Value = std::vector<Column>;

/// Applies a function to each lane of the mask, or only once if all its arguments are uniform.
template <typename Result, typename Function, typename... Arguments>
PerLane<Result> for_lanes(const Mask& mask, Function function, const PerLane<Arguments>&... arguments) {
    if ((arguments.is_uniform() && ...)) return function(arguments[0]...);
    return PerLane<Result>::generate(mask, [function, ... readers = arguments.reader()](std::size_t lane) {
        return function(readers[lane]...);
    });
}

PerLane<Origin> greater_origins(const Mask& mask, const PerLane<Origin>& a, const PerLane<Origin>& b);

/// Applies a function of Bits to columns.
template <typename Function, typename... More>
Column compute(const Mask& mask, Function function, const Column& first, const More&... more) {
    Column result{for_lanes<Bits>(mask, function, first.bits, more.bits...), first.origins};
    ((result.origins = greater_origins(mask, result.origins, more.origins)), ...);
    return result;
}

/// Returns `yes` where the test is not 0, and `no` elsewhere. The origin of the other value does not count,
/// nor does that of an unset test between equal values.
Column choose(const Mask& mask, const Column& test, const Column& yes, const Column& no);

/// Returns the test without its unwritten origins, for a branch that passes them on to its results.
Column as_if_set(const Mask& mask, const Column& test);
/// Makes a value unset in each lane in which the test that chose it is.
Column chosen_by(const Mask& mask, const Column& test, const Column& value);

/// Returns a vector's component, or the value itself if it is a scalar that stands for every component.
inline const Column& component(const Value& value, std::size_t index) {
    return value[value.size() == 1 ? 0 : index];
}

}  // namespace cleave::model
