#include "debugger/source/site_code.hpp"

#include <fmt/ranges.h>

namespace cleave {

void SiteCode::add_count(const FunctionText& text, const CountSite& site, const std::string& call) {
    using enum CountSite::Form;
    const typed::Span span = text.tokens.span_of(site.tokens);
    switch (site.form) {
        case Expression: return edits_.wrap(span, '(' + call + ", ", ")");
        case NoCondition: return edits_.insert(span.begin, call + ", 1");
        case Jump: return edits_.wrap(span, "{ " + call + "; ", " }");
        case Statement: return edits_.wrap(span, call + "; ", "");
        case Entry: return edits_.insert(text.tokens[text.body.first - 1].offset + 1, call + ';');
    }
}

void SiteCode::add_values(const FunctionText& text, const ValueSite& site, const Place& place,
                          std::string& source) {
    using enum ValueSite::Form;
    const typed::Span span = text.tokens.span_of(site.tokens);
    if (site.form == Result || site.form == Increment || site.form == Decrement) {
        const int change = site.form == Increment ? 1 : site.form == Decrement ? -1 : 0;
        if (const auto at = place(site.values[0], 0))
            edits_.wrap(span, keeping(site.values[0].type, *at, change) + '(', "))");
        return;
    }
    Strings calls;
    for (const NamedValue& value : site.values)
        for (std::size_t i = 0; i < value.expressions.size(); ++i)
            if (const auto at = place(value, i))
                calls.push_back(keeping(value.type, *at) + value.expressions[i] + ')');
    if (calls.empty()) return;
    const std::string all = fmt::format("{}", fmt::join(calls, ", "));
    if (site.form == AfterExpression) edits_.wrap(span, "(", ", " + all + ')');
    if (site.form == AfterStatement) edits_.insert(span.end, all + ';');
    if (site.form == Entry) edits_.insert(text.tokens[text.body.first - 1].offset + 1, all + ';');
    if (site.form != Return) return;
    typed::blank_out(source, {span.begin, span.begin + text.tokens[site.tokens.first].text.size()});
    edits_.wrap(span, fmt::format("{{ {} {} = ", text.function.result_name, returned_variable),
                fmt::format(" {}; return {}; }}", all, returned_variable));
}

void SiteCode::add_write(const FunctionText& text, const WriteSite& site) {
    if (site.call) edits_.wrap(text.tokens.span_of(*site.call), "(", ", cleave_write_image(cleave_t))");
    edits_.wrap(text.tokens.span_of(site.place), site.call ? "cleave_aim(cleave_t, " : "CLEAVE_WRITTEN(",
                ")");
}

std::string SiteCode::keeping(const NumberType& type, std::size_t place, int change) {
    const std::string name = type.name(), keeper = "cleave_keep_" + name, stepper = "cleave_step_" + name;
    keepers_[name] = fmt::format("CLEAVE_KEEPER({}, {}, CLEAVE_FROM_{})\n", keeper, name,
                                 type.is_rgba8 ? "RGBA8" : std::to_string(type.count));
    if (change == 0) return fmt::format("{}(cleave_t, {}, ", keeper, place);
    steppers_[name] = fmt::format("CLEAVE_STEPPER({}, {}, {})\n", stepper, keeper, name);
    return fmt::format("{}(cleave_t, {}, {}, ", stepper, place, change);
}

std::string SiteCode::definitions() const {
    std::string text;
    for (const auto* functions : {&keepers_, &steppers_})
        for (const auto& [name, definition] : *functions) text += definition;
    return text;
}

}  // namespace cleave
