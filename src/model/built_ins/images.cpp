// These built-ins read and write 2-D images, which always have four channels here.

#include <algorithm>
#include <array>
#include <cmath>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"
#include "model/machine/sampler.hpp"

namespace cleave::model {
namespace {

/// An image that a kernel was given.
class ImageAccess {
public:
    ImageAccess(Machine& machine, Site site, const Value& image)
        : machine_(machine), site_(site), start_(image[0].bits[machine.mask.first()]) {
        const std::size_t index = pointer::memory_of(start_);
        if (!image[0].bits.simplified(machine.mask).is_uniform() || index >= machine.memories.size() ||
            !machine.memories[index].image)
            throw Stopped{Stopped::Reason::Unsupported, machine.line_of(site), "a choice between images"};
        const BufferLayout& layout = *machine.memories[index].image;
        sides_ = {layout.size.width, layout.size.height};
        scalar_ = layout.packing ? layout.packing->scalar : Scalar::Float;
    }

    Value sides() const { return {{static_cast<Bits>(sides_[0])}, {static_cast<Bits>(sides_[1])}}; }

    Value read(const Value& place, AsReal coordinate, const SamplerSettings& sampler) const {
        std::array<Column, 2> first, fraction;
        for (const std::size_t axis : {0, 1}) {
            const auto position = [&](Bits bits) {
                const double given = coordinate.read(bits) * (sampler.is_normalised ? sides_[axis] : 1);
                return given - (sampler.is_linear ? 0.5 : 0);
            };
            const AsReal whole(Scalar::Int);
            first[axis] = compute(
                machine_.mask, [&](Bits bits) { return whole.make(std::floor(position(bits))); },
                place[axis]);
            fraction[axis] = compute(
                machine_.mask,
                [&](Bits bits) { return to_bits(position(bits) - std::floor(position(bits))); }, place[axis]);
        }
        const auto at = [&](int right, int down) { return pixel(first, {right, down}, sampler.edge); };
        if (!sampler.is_linear || scalar_ != Scalar::Float) return at(0, 0);
        return mixed(mixed(at(0, 0), at(1, 0), fraction[0]), mixed(at(0, 1), at(1, 1), fraction[0]),
                     fraction[1]);
    }

    /// Drivers ignore a write outside the image.
    void write(const Value& place, Value colour) const {
        for (const Column& each : place) machine_.require_known(site_, each, "decides an address");
        const Mask before = machine_.mask;
        machine_.mask = before.where(
            [&](std::size_t lane) { return is_inside(place[0].bits[lane], place[1].bits[lane]); });
        if (!machine_.mask.empty()) {
            const Wrap wrap(scalar_);
            if (is_unsigned(scalar_))
                for (Column& each : colour)
                    each = compute(
                        machine_.mask, [=](Bits bits) { return std::min(bits, wrap.kept); }, each);
            store(machine_, site_, address_of(place[0], place[1]), parts_in_a_row(scalar_, 4), colour);
        }
        machine_.mask = before;
    }

private:
    bool is_inside(Bits x, Bits y) const {
        return x < static_cast<Bits>(sides_[0]) && y < static_cast<Bits>(sides_[1]);
    }

    Column address_of(const Column& x, const Column& y) const {
        const auto address = [&](Bits column, Bits row) {
            return start_ + (is_inside(column, row) ? (row * sides_[0] + column) * 4 * bytes_of(scalar_) : 0);
        };
        return compute(machine_.mask, address, x, y);
    }

    Value pixel(std::array<Column, 2> place, std::array<int, 2> step, SamplerSettings::Edge edge) const {
        for (const std::size_t axis : {0, 1}) {
            const auto moved = [&](Bits bits) {
                return to_bits(within(from_bits<std::int64_t>(bits) + step[axis], sides_[axis], edge));
            };
            place[axis] = compute(machine_.mask, moved, place[axis]);
        }
        Value colour = load(machine_, site_, address_of(place[0], place[1]), parts_in_a_row(scalar_, 4));
        machine_.spend(site_, 20 * machine_.mask.count());
        if (edge != SamplerSettings::Edge::Border) return colour;
        const Column inside = compute(
            machine_.mask, [&](Bits x, Bits y) { return Bits{is_inside(x, y)}; }, place[0], place[1]);
        for (Column& each : colour) each = choose(machine_.mask, inside, each, {});
        return colour;
    }

    static std::int64_t within(std::int64_t n, std::int64_t side, SamplerSettings::Edge edge) {
        const auto wrapped = [n](std::int64_t period) { return (n % period + period) % period; };
        switch (edge) {
            case SamplerSettings::Edge::Repeated: return std::clamp<std::int64_t>(n, 0, side - 1);
            case SamplerSettings::Edge::Wrapped: return wrapped(side);
            case SamplerSettings::Edge::Mirrored:
                return std::min(wrapped(2 * side), 2 * side - 1 - wrapped(2 * side));
            default: return n;
        }
    }

    Value mixed(Value a, const Value& b, const Column& share) const {
        const auto mix = [](Bits x, Bits y, Bits t) {
            const double weight = from_bits<double>(t);
            return to_bits(
                static_cast<float>((1 - weight) * from_bits<float>(x) + weight * from_bits<float>(y)));
        };
        for (std::size_t i = 0; i < a.size(); ++i) a[i] = compute(machine_.mask, mix, a[i], b[i], share);
        return a;
    }

    Machine& machine_;
    Site site_;
    Bits start_;
    std::array<int, 2> sides_{};
    Scalar scalar_ = Scalar::Float;
};

}  // namespace

BuiltIn image_function(const BuiltInCall& call) {
    const Site site = call.site;
    if (is_in_word_list(call.name(), "get_image_width get_image_height get_image_dim"))
        return [site, first = call.name() == "get_image_height" ? 1 : 0, count = call.result().count](
                   Machine& machine, const Arguments& given) {
            const Value sides = ImageAccess(machine, site, given[0]).sides();
            return Value(sides.begin() + first, sides.begin() + first + static_cast<int>(count));
        };
    if (is_in_word_list(call.name(), "read_imagef read_imagei read_imageui"))
        return [site, coordinate = AsReal(call.argument(call.arity() - 1).scalar)](Machine& machine,
                                                                                   const Arguments& given) {
            const SamplerSettings sampler =
                given.size() == 3 ? sampler_of(given[1][0].bits[machine.mask.first()]) : SamplerSettings{};
            return ImageAccess(machine, site, given[0]).read(given.back(), coordinate, sampler);
        };
    if (is_in_word_list(call.name(), "write_imagef write_imagei write_imageui"))
        return [site](Machine& machine, const Arguments& given) {
            ImageAccess(machine, site, given[0]).write(given[1], given[2]);
            return Value();
        };
    return {};
}

}  // namespace cleave::model
