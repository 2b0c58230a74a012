#include "compiler/lanes/function_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

namespace cleave::lanes {
namespace {

/// Returns whether a user's variable of that name would hide something that the generated code uses.
bool would_hide(const std::string& name, const typed::Function& function) {
    return name.empty() || function.built_ins.contains(name) || name.starts_with("lanes_") ||
           name.starts_with("LANES_") || name.ends_with("x16") || name.find("__") != std::string_view::npos ||
           is_in_word_list(
               name,
               "Mask any_lane EACH_LANE ALL_LANES INLINE NOT_INLINED CONVERTED SHUFFLED Image Table "
               "Weights Cube Axes Text Figure select recent RecentResult");
}

bool is_cheap(const Code& code) {
    return std::ranges::all_of(code.text,
                               [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; });
}

}  // namespace

FunctionWriter::FunctionWriter(Program& owner, const typed::Function& source, FunctionFacts& known)
    : program(owner), function(source), facts(known), position(source.body.position) {
    for (const typed::Variable& variable : function.variables) names_.insert(variable.name);
    // Every variable gets a name of its own, because a statement may move out of the scope that it was in.
    std::set<std::string> seen;
    for (const typed::Variable& variable : function.variables)
        variable_names_.push_back(would_hide(variable.name, function)
                                      ? fresh_name("own_" + variable.name + '_')
                                  : seen.insert(variable.name).second ? variable.name
                                                                      : fresh_name(variable.name + '_'));
}

void FunctionWriter::add(Strings more) {
    std::ranges::move(more, std::back_inserter(lines_));
}

void FunctionWriter::add_block(const std::string& head, Strings body) {
    if (head == "else")
        lines_.back() = "} else {";
    else
        add(head.empty() ? "{" : head + " {");
    for (std::string& line : body) add(line.starts_with('#') ? std::move(line) : "    " + line);
    add("}");
}

Strings FunctionWriter::lines_of(const std::function<void()>& write) {
    Strings outer = std::exchange(lines_, {});
    write();
    return std::exchange(lines_, std::move(outer));
}

std::string FunctionWriter::fresh_name(const std::string& stem) {
    const bool needs_number = stem.size() == 1 || stem.ends_with('_');
    while (true) {
        const int count = ++name_counts_[stem];
        std::string name = count == 1 && !needs_number ? stem : stem + std::to_string(count);
        if (names_.insert(name).second) return name;
    }
}

Code FunctionWriter::named(const Code& number) {
    return is_cheap(number) ? number : copied(number);
}

Code FunctionWriter::copied(const Code& number, const std::string& stem) {
    const std::string name = fresh_name(stem);
    add(fmt::format("{} {} = {};", number.is_varying() ? lanes_type(number.scalar) : name_of(number.scalar),
                    name, number.text));
    return {name, number.scalar, number.variation};
}

void FunctionWriter::require_room_on_stack() const {
    // Sixteen copies of more than this could overflow the stack of a driver's thread.
    constexpr std::size_t max_scalars = 16384;
    if (written.own_scalars + written.callees_scalars > max_scalars)
        refuse(fmt::format("variables that hold more than {} numbers", max_scalars));
}

std::optional<std::size_t> FunctionWriter::innermost_masked() const {
    for (std::size_t i = regions.size(); i-- > 0;)
        if (!regions[i].mask.empty()) return i;
    return std::nullopt;
}

std::optional<Code> FunctionWriter::mask() {
    const auto region = innermost_masked();
    if (!region) return std::nullopt;
    written.takes_mask |= *region == 0;
    return Code{regions[*region].mask, typed::Scalar::Bool, Variation::Varying};
}

Code FunctionWriter::mask_or_all() {
    return mask().value_or(Code{"ALL_LANES", typed::Scalar::Bool, Variation::Varying});
}

bool FunctionWriter::must_spare_lanes(const Place& place) const {
    const auto region = innermost_masked();
    if (!region) return false;
    if (place.is_behind_pointer || !place.target.variable) return true;
    return *region >= scope_depths_.at(*place.target.variable);
}

void FunctionWriter::enter(Region::Kind kind, const typed::Statement* statement) {
    Region region{kind, statement};
    if (facts.masked_regions.contains({statement, kind}))
        region.mask = copied(mask_or_all(), kind == Region::Kind::Loop ? "looping" : "on").text;
    regions.push_back(std::move(region));
}

Strings FunctionWriter::leave() {
    // A jump to the end, just before the end, does nothing.
    if (Region& region = regions.back(); region.jumps_to_label > 0 && !lines_.empty() &&
                                         lines_.back().ends_with(fmt::format("goto {};", region.label))) {
        lines_.pop_back();
        --region.jumps_to_label;
    }
    const Region region = std::move(regions.back());
    regions.pop_back();
    return region.jumps_to_label > 0 ? Strings{region.label + ":;"} : Strings{};
}

std::string FunctionWriter::exit_from(std::size_t index) {
    Region& region = regions[index];
    if (region.kind == Region::Kind::Function)
        return result_name.empty() ? "return;" : fmt::format("return {};", result_name);
    if (std::ranges::count(std::span(regions).subspan(index + 1), Region::Kind::Loop, &Region::kind) == 0) {
        if (region.kind == Region::Kind::Loop) return "break;";
        if (region.can_continue) return "continue;";
    }
    if (region.label.empty())
        region.label = fresh_name(region.kind == Region::Kind::Iteration ? "next" : "done");
    ++region.jumps_to_label;
    return fmt::format("goto {};", region.label);
}

void FunctionWriter::require_mask(std::size_t region) {
    facts.have_changed |=
        facts.masked_regions.insert({regions[region].statement, regions[region].kind}).second;
}

}  // namespace cleave::lanes
