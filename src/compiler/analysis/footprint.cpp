#include "compiler/analysis/footprint.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/mapped.hpp"

namespace cleave {
namespace {

/// A scalar or a pointer in memory. One set of cells stands for all the elements of an array.
struct Cell {
    Interval number;
    std::optional<std::size_t> address;  ///< of a pointer to a known variable
    bool points_into_array = false;
    bool is_whole = false;  ///< the float is a whole number, and not minus zero

    bool operator==(const Cell&) const = default;
};
using Cells = std::vector<Cell>;

/// What all the variables may hold at one point of the code. It is empty if that point cannot be reached.
using Memory = std::optional<Cells>;

/// The cells that an expression names. It has none if it is in a buffer or at an unknown address.
struct Location {
    std::vector<std::size_t> cells;
    bool is_one_of_many =
        false;  ///< it is an element of an array, so a store leaves other values in its cells
    bool is_in_union = false;
};

/// Thrown when the analysis can prove nothing more.
struct Unprovable {};

Cell merged(const Cell& a, const Cell& b, Interval (*merge)(const Interval&, const Interval&) = hull) {
    const bool has_same_target = a.address == b.address && a.points_into_array == b.points_into_array;
    return {merge(a.number, b.number), has_same_target ? a.address : std::nullopt,
            has_same_target && a.points_into_array, a.is_whole && b.is_whole};
}

void include(Memory& into, const Memory& other, Interval (*merge)(const Interval&, const Interval&) = hull) {
    if (!into || !other) {
        if (other) into = other;
        return;
    }
    for (std::size_t i = 0; i < into->size(); ++i) (*into)[i] = merged((*into)[i], (*other)[i], merge);
}

std::string_view opposite(std::string_view comparison) {
    return comparison == "<"    ? ">="
           : comparison == "<=" ? ">"
           : comparison == ">"  ? "<="
           : comparison == ">=" ? "<"
           : comparison == "==" ? "!="
                                : "==";
}

std::string mirrored(std::string_view comparison) {
    std::string other(comparison);
    other[0] = other[0] == '<' ? '>' : other[0] == '>' ? '<' : other[0];
    return other;
}

Reach reach_along(Interval::Axis axis, const Interval& place) {
    if (place.axis != axis || !place.is_finite()) return Reach::anywhere();
    if (place.scale != std::floor(place.scale)) return {place.offsets, place.scale};
    return {{std::ceil(place.offsets.low), std::floor(place.offsets.high)}, place.scale};
}

class IntervalInterpreter {
public:
    explicit IntervalInterpreter(const typed::Module& module) : module_(module) {}

    std::vector<InputFootprint> footprints_of(std::size_t function, const std::vector<KnownArgument>& known) {
        const std::vector<Cells> arguments = cells_for(function, known);
        try {
            if (!footprints_.empty()) call(function, arguments);
        } catch (const Unprovable&) {
            std::ranges::fill(footprints_, InputFootprint::anywhere());
        }
        return footprints_;
    }

    std::optional<Range> whole_results_of(std::size_t function, std::string_view member,
                                          const std::vector<KnownArgument>& known) try {
        const Cells result = call(function, cells_for(function, known));
        typed::TypeId type = module_.functions[function].result;
        std::size_t first = 0;
        for (const typed::Field& field : module_.types[type].fields) {
            type = field.type;
            if (field.name == member) break;
            first += unknown(type).size();
        }
        const typed::Type& given = module_.types[type];
        if (!given.is_scalar() || (is_floating(given.scalar) && !result.at(first).is_whole)) return {};
        const Range values = result.at(first).number.values();
        return Range{std::ceil(values.low), std::floor(values.high)};
    } catch (const Unprovable&) {
        return {};
    }

private:
    using Code = typed::Expression;

    struct Frame {
        std::vector<std::size_t> addresses;  // of each variable
        Memory broken, continued, returned, result;
    };

    std::vector<Cells> cells_for(std::size_t function, const std::vector<KnownArgument>& known) {
        std::vector<Cells> arguments;
        for (std::size_t i = 0; i < known.size(); ++i) {
            Cells& cells = arguments.emplace_back(unknown(module_.functions[function].variables[i].type));
            for (std::size_t n = 0; n < std::min(cells.size(), known[i].numbers.size()); ++n)
                cells[n].number = known[i].numbers[n];
            if (!known[i].is_input) continue;
            cells.back().number = Interval::exactly(static_cast<double>(footprints_.size()));
            footprints_.emplace_back();
        }
        return arguments;
    }

    /// Returns what a comparison or a logical operator gives. That of vectors is -1 where it holds.
    Cells truth(const Code& code) const {
        return module_.type_of(code).is_scalar() ? Cells{{Interval{{0, 1}}}} : unknown(code.type);
    }

    /// Returns an object of which nothing is known. An Image has one more cell, which says which input it is.
    Cells unknown(typed::TypeId id) const {
        const typed::Type& type = module_.types[id];
        if (type.is_array()) return unknown(type.element);
        if (type.is_number()) return Cells(type.count, {Interval::any(type.scalar)});
        Cells cells(type.is_pointer() ? 1 : 0);
        for (const typed::Field& field : type.fields)
            std::ranges::copy(unknown(field.type), std::back_inserter(cells));
        if (type.is_built_in && type.name == "Image") cells.emplace_back();
        constexpr std::size_t max_cells = 1024;
        if (cells.size() > max_cells) throw Unprovable{};
        return cells;
    }

    Location location_at(std::size_t first, typed::TypeId type) const {
        Location location{std::vector<std::size_t>(unknown(type).size())};
        for (std::size_t& cell : location.cells) cell = first++;
        return location;
    }

    Cells call(std::size_t index, const std::vector<Cells>& arguments) {
        const typed::Function& function = module_.functions[index];
        constexpr std::size_t max_depth = 32;
        if (callers_.size() == max_depth || !callers_.insert(index).second ||
            arguments.size() != function.arguments.size())
            throw Unprovable{};
        const std::size_t first_cell = memory_->size();
        Frame outer = std::exchange(frame_, {});
        for (std::size_t i = 0; i < function.variables.size(); ++i) {
            frame_.addresses.push_back(memory_->size());
            std::ranges::copy(i < arguments.size() ? arguments[i] : unknown(function.variables[i].type),
                              std::back_inserter(*memory_));
        }
        const Memory at_start = memory_;
        variables_.push_back(&function.variables);
        run(function.body);
        variables_.pop_back();
        include(memory_, frame_.returned);
        if (!memory_) memory_ = at_start;  // the function never returns, so any state will do
        memory_->resize(first_cell);
        callers_.erase(index);
        return std::exchange(frame_, std::move(outer)).result.value_or(unknown(function.result));
    }

    void run(const typed::Statement& statement) {
        using enum typed::Statement::Kind;
        if (!memory_) return;
        if (statement.kind == Declare) {
            const typed::TypeId type = (*variables_.back())[statement.variable].type;
            const Cells first =
                statement.expressions.empty() ? unknown(type) : value_of(statement.expressions[0]);
            store(location_at(frame_.addresses[statement.variable], type), first);
        } else if (statement.kind == Evaluate) {
            value_of(statement.expressions[0]);
        } else if (statement.kind == If) {
            Memory other = branch(statement.expressions[0]);
            run(statement.statements[0]);
            std::swap(memory_, other);
            run(statement.statements[1]);
            include(memory_, other);
        } else if (statement.kind == Loop) {
            run_loop(statement);
        } else if (statement.kind == Block || statement.kind == Switch) {
            Memory outer = statement.kind == Switch ? std::exchange(frame_.broken, {}) : Memory();
            for (const typed::Statement& inner : statement.statements) run(inner);
            if (statement.kind == Switch) include(memory_, std::exchange(frame_.broken, std::move(outer)));
        } else {
            if (!statement.expressions.empty()) {
                const Cells result = value_of(statement.expressions[0]);
                include(frame_.result, result);
            }
            include(statement.kind == Break      ? frame_.broken
                    : statement.kind == Continue ? frame_.continued
                                                 : frame_.returned,
                    memory_);
            memory_.reset();
        }
    }

    void run_loop(const typed::Statement& loop) {
        run(loop.statements[0]);
        Memory outer_broken = std::exchange(frame_.broken, {}),
               outer_continued = std::exchange(frame_.continued, {});
        const auto test = [&] {
            const Memory ended = branch(loop.expressions[0]);
            include(frame_.broken, ended);
        };
        for (Memory at_head = memory_, before; at_head != before; memory_ = at_head) {
            before = at_head;
            if (!loop.tests_last) test();
            run(loop.statements[1]);
            include(memory_, std::exchange(frame_.continued, {}));
            if (loop.tests_last) test();
            if (memory_ && loop.expressions.size() > 1) value_of(loop.expressions[1]);
            include(at_head, memory_, widened);
        }
        memory_ = std::exchange(frame_.broken, std::move(outer_broken));
        frame_.continued = std::move(outer_continued);
    }

    /// Leaves the memory as it is where the condition holds, and returns it as it is where it does not.
    Memory branch(const Code& condition) {
        if (!memory_) return {};
        if (condition.integer) return *condition.integer != 0 ? Memory() : std::exchange(memory_, {});
        if (condition.kind == Code::Kind::Unary) {
            Memory is_true = branch(condition.operands[0]);
            return std::exchange(memory_, std::move(is_true));
        }
        if (condition.kind == Code::Kind::Logical) {
            Memory settled = branch(condition.operands[0]);
            if (condition.name == "||") std::swap(memory_, settled);
            Memory is_false = branch(condition.operands[1]);
            include(condition.name == "||" ? memory_ : is_false, settled);
            return is_false;
        }
        if (!is_comparison(condition)) {
            value_of(condition);
            return memory_;
        }
        const Cells left = value_of(condition.operands[0]);
        const Memory between = memory_;
        const Cells right = value_of(condition.operands[1]);
        Memory is_false = memory_;
        if (const typed::Type& type = module_.type_of(condition.operands[0]);
            !type.is_scalar() || is_floating(type.scalar) || between != memory_)
            return is_false;
        for (auto [memory, comparison] :
             {std::pair{&memory_, std::string_view(condition.name)}, {&is_false, opposite(condition.name)}}) {
            restrict(*memory, condition.operands[0], restricted(left[0].number, comparison, right[0].number));
            restrict(*memory, condition.operands[1],
                     restricted(right[0].number, mirrored(comparison), left[0].number));
        }
        return is_false;
    }

    void restrict(Memory& memory, const Code& compared, const Interval& possible) const {
        if (possible.offsets.is_empty()) memory.reset();
        if (memory && compared.kind == Code::Kind::Variable)
            (*memory)[frame_.addresses[compared.index]].number = possible;
    }

    Location location_of(const Code& code) {
        if (code.kind == Code::Kind::Variable) return location_at(frame_.addresses[code.index], code.type);
        if (code.kind != Code::Kind::Member && code.kind != Code::Kind::Swizzle &&
            code.kind != Code::Kind::Element) {
            value_of(code);
            return {};
        }
        const typed::Type& outer = module_.type_of(code.operands[0]);
        if (outer.is_pointer()) {
            const Cell pointer = value_of(code.operands[0])[0];
            const bool is_first = value_of(code.operands[1])[0].number == Interval::exactly(0);
            if (!pointer.address || !(is_first || pointer.points_into_array)) return {};
            return {location_at(*pointer.address, code.type).cells, pointer.points_into_array};
        }
        Location location = location_of(code.operands[0]);
        if (code.kind == Code::Kind::Element) {
            value_of(code.operands[1]);
            location.is_one_of_many = true;
            location.is_in_union |= outer.is_vector();  // which of its cells is meant is unknown
            return location;
        }
        location.is_in_union |= outer.kind == typed::Type::Kind::Union;
        if (!location.cells.empty() && !location.is_in_union) location.cells = part_of(location.cells, code);
        return location;
    }

    /// Returns the items that belong to a member or a swizzle, given those of the whole object.
    template <typename Item>
    std::vector<Item> part_of(const std::vector<Item>& whole, const Code& code) const {
        if (code.kind != Code::Kind::Member)
            return mapped(code.components, [&](std::size_t component) { return whole[component]; });
        auto first = whole.begin();
        for (std::size_t i = 0; i < code.index; ++i)
            first += std::ssize(unknown(module_.type_of(code.operands[0]).fields[i].type));
        return {first, first + std::ssize(unknown(code.type))};
    }

    Cells load(const Location& location, typed::TypeId type) const {
        if (location.cells.empty() || location.is_in_union) return unknown(type);
        Cells cells;
        for (const std::size_t cell : location.cells) cells.push_back(memory_->at(cell));
        return cells;
    }

    void store(const Location& location, const Cells& value) {
        for (std::size_t i = 0; i < location.cells.size(); ++i) {
            Cell& cell = memory_->at(location.cells[i]);
            cell = location.is_in_union      ? Cell{}
                   : location.is_one_of_many ? merged(cell, value[i])
                                             : value[i];
        }
    }

    /// Returns a part of a value that is not in a variable, such as an element of a constant table.
    Cells part_of_value(const Code& code) {
        const typed::Type& outer = module_.type_of(code.operands[0]);
        const Cells whole = value_of(code.operands[0]);
        if (code.kind == Code::Kind::Element) value_of(code.operands[1]);
        if (outer.kind == typed::Type::Kind::Union || (code.kind == Code::Kind::Element && outer.is_vector()))
            return unknown(code.type);
        return code.kind == Code::Kind::Element ? whole : part_of(whole, code);
    }

    bool is_in_memory(const Code& code) const {
        if (code.kind != Code::Kind::Member && code.kind != Code::Kind::Swizzle &&
            code.kind != Code::Kind::Element)
            return code.kind == Code::Kind::Variable;
        return module_.type_of(code.operands[0]).is_pointer() || is_in_memory(code.operands[0]);
    }

    Cells assign(const Code& code) {
        const Location location = location_of(code.operands[0]);
        if (location.cells.empty()) throw Unprovable{};
        const Cells old = load(location, code.type);
        assigned_.emplace_back(location, code.type);
        const Cells value = value_of(code.operands[1]);
        assigned_.pop_back();
        store(location, value);
        return code.index == 1 ? old : value;
    }

    Cells construct(const Code& code) {
        const typed::Type& type = module_.type_of(code);
        Memory cells;
        for (const Code& operand : code.operands) {
            const Cells part = value_of(operand);
            if (type.is_array() || !cells)
                include(cells, part);
            else
                cells->insert(cells->end(), part.begin(), part.end());
        }
        const Cells zeros(unknown(code.type).size(), {Interval::exactly(0)});
        if (type.kind == typed::Type::Kind::Union) return Cells(zeros.size());
        if (!cells || (type.is_array() && code.operands.size() < type.count)) include(cells, zeros);
        cells->resize(zeros.size(), {Interval::exactly(0)});
        return *cells;
    }

    Cells arithmetic(const Code& code) {
        const auto operands = mapped(code.operands, [&](const Code& operand) { return value_of(operand); });
        const typed::Type& type = module_.type_of(code);
        if (code.kind == Code::Kind::Call && !module_.functions[code.index].is_built_in)
            return call(code.index, operands);
        if (code.kind == Code::Kind::Read)
            record_read(operands[0].back().number, operands[1][0].number, operands[2][0].number);
        Cells result = unknown(code.type);
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const typed::Type& given = module_.type_of(code.operands[i]);
            if (given.is_pointer()) return through_pointer(code, given, operands[i][0]);
            if (!given.is_number()) return result;
        }
        if (is_comparison(code)) return truth(code);
        if (!type.is_number() || code.kind == Code::Kind::Reinterpret) return result;
        for (std::size_t i = 0; i < type.count; ++i) {
            const auto numbers = mapped(operands, [&](const Cells& operand) {
                return operand[std::min(i, operand.size() - 1)].number;
            });
            result[i].number =
                code.kind == Code::Kind::Convert
                    ? converted(numbers[0], module_.type_of(code.operands[0]).scalar, type.scalar)
                : code.kind == Code::Kind::Binary
                    ? apply_operator(code.name, numbers[0], numbers[1], type.scalar)
                : code.kind == Code::Kind::Unary
                    ? apply_operator(code.name, Interval::exactly(0), numbers[0], type.scalar)
                    : apply_function(code.name, numbers, type.scalar);
            result[i].is_whole =
                code.kind == Code::Kind::Convert && !is_floating(module_.type_of(code.operands[0]).scalar);
        }
        return result;
    }

    /// Handles arithmetic on a pointer, and OpenCL's functions that take one.
    Cells through_pointer(const Code& code, const typed::Type& type, const Cell& pointer) {
        const typed::Type& result = module_.type_of(code);
        const bool moves =
            code.kind == Code::Kind::Binary && result.is_pointer() && pointer.points_into_array;
        if (moves ||
            (code.kind == Code::Kind::Convert && result.is_pointer() && result.element == type.element))
            return {pointer};
        if (code.kind != Code::Kind::BuiltIn || type.space != typed::AddressSpace::Private ||
            code.name.starts_with("vload"))
            return unknown(code.type);
        if (!pointer.address || (code.name.starts_with("vstore") && !pointer.points_into_array))
            throw Unprovable{};
        store(location_at(*pointer.address, type.element), unknown(type.element));
        return unknown(code.type);
    }

    void record_read(const Interval& image, const Interval& x, const Interval& y) {
        for (std::size_t i = 0; i < footprints_.size(); ++i) {
            if (static_cast<double>(i) < image.offsets.low || static_cast<double>(i) > image.offsets.high)
                continue;
            footprints_[i].include({reach_along(Interval::Axis::X, x), reach_along(Interval::Axis::Y, y)});
        }
        if (std::ranges::all_of(
                footprints_, [](const InputFootprint& each) { return each == InputFootprint::anywhere(); }))
            throw Unprovable{};
    }

    Cells choose(const Code& code) {
        Memory other = branch(code.kind == Code::Kind::Logical ? code : code.operands[0]), value;
        for (std::size_t arm = 1; arm <= 2; ++arm) {
            if (memory_ && code.kind == Code::Kind::Conditional) {
                const Cells result = value_of(code.operands[arm]);
                if (!unknown(code.type).empty()) include(value, result);
            }
            std::swap(memory_, other);
        }
        include(memory_, other);
        if (!memory_) throw Unprovable{};
        return value.value_or(code.kind == Code::Kind::Logical ? truth(code) : unknown(code.type));
    }

    Cells value_of(const Code& code) {
        constexpr std::size_t max_steps = 200'000;
        if (++steps_ > max_steps) throw Unprovable{};
        if (is_in_memory(code)) return load(location_of(code), code.type);
        switch (code.kind) {
            case Code::Kind::Literal:
                if (!module_.type_of(code).is_number()) return unknown(code.type);
                if (!code.integer)
                    return {{.number = std::isfinite(code.real) ? Interval::exactly(code.real) : Interval{},
                             .is_whole = code.real == std::floor(code.real) && !std::signbit(code.real)}};
                return {{.number = converted(Interval::exactly(static_cast<double>(*code.integer)),
                                             typed::Scalar::Long, module_.type_of(code).scalar),
                         .is_whole = true}};
            case Code::Kind::Constant:
                if (!constants_.contains(code.index)) {
                    constants_[code.index] = unknown(code.type);  // its value may mention its own address
                    constants_[code.index] = value_of(module_.constants[code.index].value);
                }
                return constants_[code.index];
            case Code::Kind::Member:
            case Code::Kind::Swizzle:
            case Code::Kind::Element: return part_of_value(code);
            case Code::Kind::Address: {
                const Location location = location_of(code.operands[0]);
                if (location.cells.empty() || location.is_in_union) return unknown(code.type);
                // A pointer into an array of structs could step from a member to its neighbour, so it is not
                // followed.
                if (location.is_one_of_many && code.operands[0].kind != Code::Kind::Element)
                    return unknown(code.type);
                return {{{}, location.cells[0], location.is_one_of_many}};
            }
            case Code::Kind::Logical:
            case Code::Kind::Conditional: return choose(code);
            case Code::Kind::Comma: value_of(code.operands[0]); return value_of(code.operands[1]);
            case Code::Kind::Assign: return assign(code);
            case Code::Kind::OldValue: return load(assigned_.back().first, assigned_.back().second);
            case Code::Kind::Construct: return construct(code);
            case Code::Kind::Unsupported:
                if (code.index != 0) throw Unprovable{};
                return unknown(code.type);
            default: return arithmetic(code);
        }
    }

    const typed::Module& module_;
    std::vector<InputFootprint> footprints_;
    Memory memory_ = Cells();
    Frame frame_;
    std::vector<const std::vector<typed::Variable>*> variables_;
    std::set<std::size_t> callers_;
    std::map<std::size_t, Cells> constants_;
    std::vector<std::pair<Location, typed::TypeId>> assigned_;
    std::size_t steps_ = 0;
};

}  // namespace

std::vector<InputFootprint> infer_footprints(const typed::Module& module, std::size_t function,
                                             const std::vector<KnownArgument>& arguments) {
    return IntervalInterpreter(module).footprints_of(function, arguments);
}

std::optional<Range> infer_whole_results(const typed::Module& module, std::size_t function,
                                         std::string_view member,
                                         const std::vector<KnownArgument>& arguments) {
    return IntervalInterpreter(module).whole_results_of(function, member, arguments);
}

bool narrows_footprints(const typed::Module& module, const typed::Expression& condition) {
    using enum typed::Expression::Kind;
    if (condition.integer) return true;
    if (condition.kind == Unary || condition.kind == Logical)
        return std::ranges::any_of(condition.operands, [&](const typed::Expression& each) {
            return narrows_footprints(module, each);
        });
    return is_comparison(condition) && !is_floating(module.type_of(condition.operands[0]).scalar);
}

}  // namespace cleave
