#include "language/signature/picture_arguments.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

const typed::Type& pointee_of(const Pass& pass, std::size_t argument) {
    const std::vector<typed::Type>& types = pass.module->types;
    return types[types[pass.function().variables[argument].type].element];
}

/// Returns the number or the vector that a pixel is made of. A struct of three or four equal numbers counts
/// as that many of them.
std::optional<typed::Type> numbers_in(const Pass& pass, std::size_t argument) {
    const typed::Type& pointee = pointee_of(pass, argument);
    if (pointee.is_number()) return pointee;
    if (pointee.kind != typed::Type::Kind::Struct || pointee.fields.empty()) return std::nullopt;
    typed::Type numbers = pass.module->types[pointee.fields[0].type];
    if (!numbers.is_scalar() || std::ranges::count(pointee.fields, pointee.fields[0].type,
                                                   &typed::Field::type) != std::ssize(pointee.fields))
        return std::nullopt;
    numbers.count = pointee.fields.size();
    const std::size_t slots = pointee.bytes / numbers.bytes;
    return slots == numbers.count || (numbers.count == 3 && slots == 4) ? std::optional(numbers)
                                                                        : std::nullopt;
}

std::optional<std::string> stated_channels(const toml::node* layout) {
    if (layout == nullptr) return std::nullopt;
    const Strings names{"grey", "gray", "rgb", "bgr", "rgba", "bgra", "argb", "abgr", "data"};
    const std::string& name = with_location(
        *layout, [&] { return names[require_name(names, layout->value_or(std::string()), "layout")]; });
    return name.starts_with("gr") ? "y" : name;
}

/// Returns the channels that a struct's members spell, as in `struct { uchar b, g, r; }`.
std::optional<std::string> spelled_channels(const typed::Type& type) {
    std::string initials;
    for (const typed::Field& field : type.fields) initials += lower_case(field.name).front();
    return is_in_word_list(initials, "rgb bgr rgba bgra argb abgr") ? std::optional(initials) : std::nullopt;
}

/// Returns the channels that a pointer's type and the kernel's indexing leave no doubt about.
std::optional<std::string> evident_channels(const Pass& pass, std::size_t argument,
                                            const SignatureKeys& keys) {
    const typed::Type& pointee = pointee_of(pass, argument);
    if (pointee.is_record()) return spelled_channels(pointee);
    if (pointee.is_vector()) return pointee.count == 3 ? "rgb" : "rgba";
    if (is_floating(pointee.scalar) || bytes_of(pointee.scalar) == 4) return "y";
    // With a work size of its own, a kernel may step over several pixels instead of over one pixel's
    // channels.
    const KernelUsage::Argument& use = pass.usage.arguments[argument];
    const auto bytes = static_cast<std::int64_t>(pointee.bytes);
    if (keys.has_work_size) return use.stride == bytes ? std::optional("y") : std::nullopt;
    const auto pixel = use.row_stride_per_width ? use.row_stride_per_width : use.stride;
    if (pixel == bytes) return "y";
    if (pixel == 3 * bytes) return "rgb";
    if (pixel == 4 * bytes) return "rgba";
    return std::nullopt;
}

double white_of(const toml::node* stated, typed::Scalar scalar) {
    if (stated == nullptr) return is_floating(scalar) ? 1 : scalar == typed::Scalar::Ushort ? 65535 : 255;
    if (!(stated->value_or(0.0) > 0))
        fail_at(*stated, "'white' takes the number that stands for white, such as 255");
    return stated->value_or(0.0);
}

PictureForm image_form(const Pass& pass, std::size_t argument, const toml::node* white) {
    const typed::Scalar numbers = pass.usage.arguments[argument].image_numbers;
    PictureForm form{Format::Float4, Storage::Image};
    if (numbers == typed::Scalar::Float && white == nullptr) return form;
    const double level = white_of(white, numbers);
    // A narrow image saturates what is written to it, as the kernel's author will have counted on.
    const typed::Scalar stored = numbers != typed::Scalar::Uint ? numbers
                                 : level > 255                  ? typed::Scalar::Ushort
                                                                : typed::Scalar::Uchar;
    form.packing = {stored, "rgba", level};
    return form;
}

}  // namespace

const toml::node* value_for(const toml::node* key, std::string_view argument) {
    return key != nullptr && key->is_table() ? key->as_table()->get(argument) : key;
}

bool can_hold_pixels(const Pass& pass, std::size_t argument) {
    if (pass.function().arguments[argument].is_image()) return true;
    const auto numbers = numbers_in(pass, argument);
    return numbers && (numbers->count != 2 || pointee_of(pass, argument).scalar == typed::Scalar::Float) &&
           numbers->count <= 4 && numbers->scalar != typed::Scalar::Bool &&
           numbers->scalar != typed::Scalar::Half;
}

PictureForm form_of(const Pass& pass, std::size_t argument, const SignatureKeys& keys) {
    const typed::Argument& declared = pass.function().arguments[argument];
    const toml::node *layout = value_for(keys.layout, declared.name),
                     *white = value_for(keys.white, declared.name);
    if (!can_hold_pixels(pass, argument))
        throw Error(declared.origin,
                    "cannot supply '{}'; a picture is an image2d_t, or a global pointer to one, three or "
                    "four numbers. "
                    "A list of numbers needs a default, as //@ arguments = {{ {} = [1, 2, 1] }}",
                    declared.name, declared.name);
    if (declared.is_image()) return image_form(pass, argument, white);
    if (layout == nullptr && white == nullptr && (declared.type == "int" || declared.type == "uint"))
        return {declared.type == "int" ? Format::Int : Format::Uint};

    const typed::Type numbers = *numbers_in(pass, argument);
    if (numbers.count == 2) return {Format::Float2};
    if (stated_channels(layout) == "data") {
        if (declared.type != "float3" && declared.type != "float4" && declared.type != "float")
            fail_at(*layout, fmt::format("data is made of floats, and '{}' points to {}", declared.name,
                                         declared.type));
        return {float_format(static_cast<int>(numbers.count), true)};
    }
    auto channels = layout != nullptr ? stated_channels(layout) : evident_channels(pass, argument, keys);
    if (!channels)
        throw Error(declared.origin,
                    R"('{0}' could hold grey or colour pixels; say which with //@ layout = "grey", or )"
                    R"("rgb", "rgba", "bgr" or "bgra")",
                    declared.name);
    if (layout != nullptr && numbers.count > 1 && channels->size() != numbers.count)
        fail_at(*layout, fmt::format("'{}' points to {} numbers for each pixel, and this layout has {}",
                                     declared.name, numbers.count, channels->size()));
    if (numbers.count == 3 && element_bytes(pass, argument) == 4 * bytes_of(numbers.scalar)) *channels += 'x';
    const bool is_word_of_bytes = numbers.count == 1 && channels->size() == 4 &&
                                  !is_floating(numbers.scalar) && bytes_of(numbers.scalar) == 4 &&
                                  pass.usage.arguments[argument].stride != 16;
    const bool has_bytes = is_word_of_bytes || numbers.scalar == typed::Scalar::Char;
    const PackedPixel packing{has_bytes ? typed::Scalar::Uchar : numbers.scalar, *channels,
                              white_of(white, numbers.scalar)};
    PictureForm form{*channels == "y" ? Format::Float : Format::Float4};
    if (packing.scalar != typed::Scalar::Float || packing.white != 1 || !is_in_word_list(*channels, "y rgba"))
        form.packing = packing;
    return form;
}

std::int64_t bytes_per_pixel(const PictureForm& form) {
    return static_cast<std::int64_t>(form.packing ? form.packing->bytes() : pixel_bytes(form.format));
}

std::size_t element_bytes(const Pass& pass, std::size_t argument) {
    return std::max<std::size_t>(1, pointee_of(pass, argument).bytes);
}

}  // namespace cleave
