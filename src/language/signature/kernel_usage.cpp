#include "language/signature/kernel_usage.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <utility>

#include "core/mapped.hpp"

namespace cleave {
namespace {

using Node = typed::Expression;
using NodeKind = typed::Expression::Kind;
using Stride = std::optional<std::int64_t>;
using Strides = std::array<Stride, 4>;
using ArgumentSet = std::bitset<256>;

/// This prime stands for the argument `width`, so that a stride which is a multiple of that can be told.
constexpr std::int64_t width_value = 1'000'003;

/// What is known of a value, over all the places where it is computed.
struct Origin {
    ArgumentSet memory;   ///< the pointers and images that it may refer to
    ArgumentSet numbers;  ///< the scalar arguments that it is computed from
    bool follows_work_item = false;
    /// How much it grows from one work-item to the next, where that is always the same. The first two are
    /// along each axis of the launch. The last two are the same for a vector's second component, as in an
    /// int2 position.
    Strides strides{0, 0, 0, 0};
    bool is_pending = false;  ///< it depends on a variable that has no value yet, so its stride means nothing
    Stride value;             ///< of an integer that is a constant, or is computed from constants and `width`

    bool operator==(const Origin&) const = default;
};

template <typename Combine>
Origin combined(const Origin& a, const Origin& b, Combine combine) {
    Origin both{a.memory | b.memory,
                a.numbers | b.numbers,
                a.follows_work_item || b.follows_work_item,
                {},
                a.is_pending || b.is_pending};
    for (std::size_t i = 0; i < both.strides.size(); ++i)
        if (a.strides[i] && b.strides[i]) both.strides[i] = combine(*a.strides[i], *b.strides[i]);
    if (a.value && b.value) both.value = combine(*a.value, *b.value);
    return both;
}

/// Returns what is known of a value that may be either.
Origin joined(const Origin& a, const Origin& b) {
    return combined(a, b, [](std::int64_t p, std::int64_t q) { return p == q ? Stride(p) : Stride(); });
}

/// Returns what is known of any function of the two.
Origin mixed(const Origin& a, const Origin& b) {
    Origin both = combined(
        a, b, [](std::int64_t p, std::int64_t q) { return p == 0 && q == 0 ? Stride(0) : Stride(); });
    both.value.reset();
    return both;
}

bool is_small(std::int64_t number) {
    constexpr std::int64_t largest = 1 << 30;
    return number > -largest && number < largest;
}

Origin sum(const Origin& a, const Origin& b, int sign) {
    return combined(a, b, [&](std::int64_t p, std::int64_t q) {
        return is_small(p) && is_small(q) ? Stride(p + sign * q) : Stride();
    });
}

Origin times(const Origin& origin, std::int64_t factor) {
    return combined(origin, {.value = 0}, [&](std::int64_t number, std::int64_t /*zero*/) {
        return is_small(number) && is_small(factor) ? Stride(number * factor) : Stride();
    });
}

/// Follows values through a kernel and its helpers, ignoring the order of statements, until nothing changes.
class UsageFinder {
public:
    UsageFinder(const typed::Module& module, std::size_t kernel) : module_(module), kernel_(kernel) {
        const std::vector<typed::Argument>& arguments = module.functions[kernel].arguments;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            Origin& origin = variables_[{kernel, i}];
            (arguments[i].points_into || arguments[i].is_image() ? origin.memory : origin.numbers).set(i);
            if (arguments[i].name == "width") origin.value = width_value;
        }
    }

    KernelUsage find() {
        do {
            has_changed_ = false;
            usage_ = {std::vector<KernelUsage::Argument>(module_.functions[kernel_].arguments.size())};
            image_reads_ = red_reads_ = 0;
            for (const std::size_t function : module_.reachable_from(kernel_)) visit_function(function);
        } while (has_changed_);
        usage_.reads_only_red = image_reads_ > 0 && red_reads_ == image_reads_;
        return usage_;
    }

private:
    using VariableId = std::pair<std::size_t, std::size_t>;
    static constexpr std::size_t result_slot = SIZE_MAX;

    void visit_function(std::size_t function) {
        function_ = function;
        for_each_statement(module_.functions[function].body, [&](const typed::Statement& statement) {
            for (const Node& expression : statement.expressions) {
                const Origin origin = visit(expression);
                if (statement.kind == typed::Statement::Kind::Declare)
                    merge({function, statement.variable}, origin);
                if (statement.kind == typed::Statement::Kind::Return) merge({function, result_slot}, origin);
            }
        });
    }

    void merge(VariableId variable, const Origin& origin) {
        const auto [known, is_new] = variables_.try_emplace(variable, origin);
        Origin both = joined(known->second, origin);
        if (known->second.is_pending || origin.is_pending) {
            const Origin& settled = origin.is_pending ? known->second : origin;
            both.strides = settled.strides;
            both.value = settled.value;
        }
        both.is_pending = known->second.is_pending && origin.is_pending;
        const Origin before = std::exchange(known->second, both);
        has_changed_ = has_changed_ || is_new || before != known->second;
    }

    Origin known(VariableId variable) const {
        const auto found = variables_.find(variable);
        return found != variables_.end() ? found->second : Origin{.is_pending = true};
    }

    void access(const Origin& address, bool KernelUsage::Argument::*kind) {
        for (std::size_t i = 0; i < usage_.arguments.size(); ++i) {
            if (!address.memory[i]) continue;
            KernelUsage::Argument& argument = usage_.arguments[i];
            const bool is_first = !argument.is_read && !argument.is_written;
            const auto agree = [&](Stride& stride, Stride here) {
                stride = !address.is_pending && (is_first || stride == here) ? here : Stride();
            };
            const auto constant = [](Stride stride) {
                return stride > -width_value / 2 && stride < width_value / 2 ? stride : Stride();
            };
            const Stride row = address.strides[1];
            agree(argument.stride, constant(address.strides[0]));
            agree(argument.row_stride, constant(row));
            agree(argument.row_stride_per_width,
                  row > 0 && *row % width_value == 0 ? Stride(*row / width_value) : Stride());
            argument.follows_work_item |= address.follows_work_item;
            argument.*kind = true;
        }
    }

    /// Returns the address of a place that a pointer leads to, or nothing if the place is in a variable.
    std::optional<Origin> address_of(const Node& place) {
        if (place.kind == NodeKind::Member || place.kind == NodeKind::Swizzle)
            return address_of(place.operands[0]);
        if (place.kind != NodeKind::Element) return std::nullopt;
        if (!module_.type_of(place.operands[0]).is_pointer()) return address_of(place.operands[0]);
        return sum(visit(place.operands[0]), in_bytes(visit(place.operands[1]), place.operands[0]), 1);
    }

    /// Scales a number that is added to a pointer.
    Origin in_bytes(const Origin& elements, const Node& pointer) const {
        const typed::Type& type = module_.type_of(pointer);
        return type.is_pointer()
                   ? times(elements, static_cast<std::int64_t>(module_.types[type.element].bytes))
                   : elements;
    }

    void note_size(const Origin& position, const Origin& size) {
        if (!position.follows_work_item || size.follows_work_item) return;
        for (std::size_t i = 0; i < usage_.arguments.size(); ++i)
            usage_.arguments[i].acts_as_size |= size.numbers[i];
    }

    Origin arithmetic(const Node& node, std::string_view operation) {
        const Origin a = visit(node.operands[0]), b = visit(node.operands[1]);
        if (operation == "+" || operation == "-")
            return sum(in_bytes(a, node.operands[1]), in_bytes(b, node.operands[0]),
                       operation == "+" ? 1 : -1);
        note_size(a, b);
        note_size(b, a);
        if (operation == "*" && b.value) return sum(times(a, *b.value), times(b, 0), 1);
        if (operation == "*" && a.value) return sum(times(b, *a.value), times(a, 0), 1);
        if (operation == "<<" && b.value >= 0 && b.value < 16) return times(a, std::int64_t{1} << *b.value);
        return mixed(a, b);
    }

    Origin assign(const Node& node) {
        const Node& place = node.operands[0];
        const Node* root = &place;
        while (root->kind != NodeKind::Variable && !root->operands.empty()) root = root->operands.data();
        const Node* outer = std::exchange(assigned_, &place);
        const Origin value = visit(node.operands[1]);
        assigned_ = outer;
        if (const auto address = address_of(place))
            access(*address, &KernelUsage::Argument::is_written);
        else if (root->kind == NodeKind::Variable)
            merge({function_, root->index}, value);
        return value;
    }

    Origin work_item_query(const Node& call) {
        const auto axis =
            call.operands.empty() ? std::nullopt : without_conversions(call.operands[0]).integer;
        (axis == 0 ? usage_.uses_first_axis : usage_.uses_other_axes) = true;
        usage_.uses_third_axis |= axis == 2;
        const int across = axis == 0 && call.name != "get_group_id",
                  down = axis == 1 && call.name != "get_group_id";
        return {.follows_work_item = true, .strides = {across, down, across, down}};
    }

    Origin built_in(const Node& call) {
        const std::string& name = call.name;
        if (is_in_word_list(name, "get_global_id get_local_id get_group_id get_global_linear_id"))
            return work_item_query(call);
        if (name == "mul24") return arithmetic(call, "*");
        if (name == "mad24") return sum(arithmetic(call, "*"), visit(call.operands[2]), 1);
        const auto operands = mapped(call.operands, [&](const Node& operand) { return visit(operand); });
        // A position that is clamped to the picture still moves as before, away from the edges.
        if (is_in_word_list(name, "clamp min max") &&
            std::ranges::count(operands, true, &Origin::follows_work_item) == 1) {
            const Origin position = *std::ranges::find(operands, true, &Origin::follows_work_item);
            for (const Origin& bound : operands) note_size(position, bound);
            return position;
        }
        Origin all;
        for (const Origin& operand : operands) all = mixed(all, operand);
        if (name.starts_with("read_image") && operands.size() == 3 &&
            is_floating(module_.type_of(call.operands[2]).scalar))
            for (std::size_t i = 0; i < usage_.arguments.size(); ++i)
                usage_.arguments[i].samples_between_pixels |= operands[1].numbers[i];
        if (name.starts_with("read_image") || name.starts_with("write_image")) return image_access(name, all);
        if (name.starts_with("get_image_")) return {};

        const bool loads = name.starts_with("vload"), stores = name.starts_with("vstore");
        if (loads || stores) {
            const std::size_t count = module_.type_of(loads ? call : call.operands[0]).count;
            const Origin elements = times(operands[operands.size() - 2], static_cast<std::int64_t>(count));
            all = sum(operands.back(), in_bytes(elements, call.operands.back()), 1);
        }
        const bool copies = name.starts_with("async_work_group");
        if (!stores) access(copies ? operands[1] : all, &KernelUsage::Argument::is_read);
        if (!loads && name != "prefetch")
            access(copies ? operands[0] : all, &KernelUsage::Argument::is_written);
        return all.memory.any() ? Origin{} : all;
    }

    Origin image_access(const std::string& name, const Origin& operands) {
        const bool reads = name.starts_with("read");
        image_reads_ += reads ? 1 : 0;
        access(operands, reads ? &KernelUsage::Argument::is_read : &KernelUsage::Argument::is_written);
        for (std::size_t i = 0; i < usage_.arguments.size(); ++i)
            if (operands.memory[i] && name.ends_with('i'))
                usage_.arguments[i].image_numbers =
                    name.ends_with("ui") ? typed::Scalar::Uint : typed::Scalar::Int;
        return {};
    }

    Origin visit(const Node& node) {
        if (node.integer) return {.value = node.integer};
        switch (node.kind) {
            case NodeKind::Variable: return known({function_, node.index});
            case NodeKind::Assign: return assign(node);
            case NodeKind::OldValue: return visit(*assigned_);
            case NodeKind::Binary: return arithmetic(node, node.name);
            case NodeKind::BuiltIn: return built_in(node);
            case NodeKind::Convert: return visit(node.operands[0]);
            case NodeKind::Address: return address_of(node.operands[0]).value_or(Origin{});
            case NodeKind::Call:
                for (std::size_t i = 0; i < node.operands.size(); ++i)
                    merge({node.index, i}, visit(node.operands[i]));
                return known({node.index, result_slot});
            case NodeKind::Unsupported:
                if (node.index == Node::hides_code) assume_any_access();
                return {};
            default: break;
        }
        if (node.kind == NodeKind::Swizzle && node.operands[0].name.starts_with("read_image") &&
            node.components == std::vector<std::size_t>{0})
            ++red_reads_;
        if (const auto address = address_of(node)) {
            access(*address, &KernelUsage::Argument::is_read);
            return {};  // a pixel's value is not a position, however it was found
        }
        std::vector<Origin> parts;
        Origin all;
        for (const Node& operand : node.operands) all = mixed(all, parts.emplace_back(visit(operand)));
        const auto set_component = [&](std::size_t to, const Origin& from, std::size_t component) {
            std::copy_n(from.strides.begin() + 2 * component, 2, all.strides.begin() + 2 * to);
        };
        for (const std::size_t component : {0, 1}) {
            if (node.kind == NodeKind::Construct && module_.type_of(node).is_vector() &&
                module_.type_of(node).count == 2 && parts.size() == 2)
                set_component(component, parts[component], 0);
            if (node.kind == NodeKind::Swizzle && node.components.size() == 1 &&
                module_.type_of(node.operands[0]).count == 2)
                set_component(component, parts[0], node.components[0]);
        }
        return all;
    }

    void assume_any_access() {
        const Origin anywhere{.memory = ArgumentSet().set(), .follows_work_item = true, .strides = {}};
        access(anywhere, &KernelUsage::Argument::is_read);
        access(anywhere, &KernelUsage::Argument::is_written);
    }

    const typed::Module& module_;
    std::size_t kernel_, function_ = 0;
    std::map<VariableId, Origin> variables_;
    const Node* assigned_ = nullptr;
    KernelUsage usage_;
    int image_reads_ = 0, red_reads_ = 0;
    bool has_changed_ = false;
};

}  // namespace

KernelUsage usage_of(const typed::Module& module, std::size_t kernel) {
    return UsageFinder(module, kernel).find();
}

}  // namespace cleave
