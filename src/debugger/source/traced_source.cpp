#include "debugger/source/traced_source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "debugger/source/count_sites.hpp"
#include "debugger/source/included_text.hpp"
#include "debugger/source/signatures.hpp"
#include "debugger/source/site_code.hpp"
#include "debugger/source/value_sites.hpp"

namespace cleave {
namespace {

/// What is left as it is, because the compiler refused an earlier attempt to rewrite it.
struct Exclusions {
    std::set<std::pair<std::string, int>> lines;
    bool printing = false;
};

bool may_stray(const typed::Module& module, const typed::Function& function) {
    using enum typed::Expression::Kind;
    bool found = false;
    typed::for_each_expression(function.body, [&](const typed::Expression& each) {
        found = found || (each.kind == BuiltIn && each.name.starts_with("vload")) ||
                (each.kind == Element &&
                 (!each.operands[1].integer || module.type_of(each.operands[0]).is_pointer()));
    });
    return found && !function.is_built_in;
}

/// Makes one attempt to rewrite a source.
class SourceRewriter {
public:
    SourceRewriter(const Pass& pass, const Rewriting& rewriting, const std::vector<FunctionText>& functions,
                   const Exclusions& exclusions)
        : pass_(pass),
          rewriting_(rewriting),
          functions_(functions),
          module_(functions[0].module),
          exclusions_(exclusions),
          needed_(needed_functions(module_, index_of(functions[0].function))),
          logs_(!rewriting.variable),
          source_(pass.file->source) {}

    TracedSource rewrite(const Catalogue& catalogue) {
        blank_out_other_code();
        std::vector<Sites> sites;
        for (const FunctionText& text : functions_) {
            Sites& found = sites.emplace_back(value_and_write_sites(text));
            if (logs_) found.counts = count_sites(text, pass_.is_plain());
            if (!pass_.is_plain()) found.writes.clear();
            result_.sees_writes |= !found.writes.empty();
        }
        const std::string macros =
            extend_helpers(std::span(functions_).subspan(1), rewriting_.file, source_, edits_);
        const std::string stage = add_entry();
        for (std::size_t i = 0; i < functions_.size(); ++i) add_sites(functions_[i], sites[i]);
        if (!logs_ && !has_variable_ && !computes_all())
            throw Error("Line {} no longer gives '{}' a value that can be shown.", rewriting_.variable->line,
                        rewriting_.variable->name);
        note_untraced_functions();
        result_.may_stray = std::ranges::any_of(
            needed_, [&](std::size_t i) { return may_stray(module_, module_.functions[i]); });
        result_.request = *pass_.file;
        result_.request.pixel = type_name(rewriting_.pixel);
        result_.request.source = prelude(catalogue) + macros + edits_.applied_to(source_) + stage;
        return std::move(result_);
    }

private:
    bool computes_all() const { return !logs_ && rewriting_.variable->name.empty(); }
    std::size_t index_of(const typed::Function& function) const {
        return &function - module_.functions.data();
    }
    bool is_in_file(const typed::Function& function) const {
        return is_same_file(function.origin.file, rewriting_.file);
    }
    bool is_traced(std::size_t function) const {
        return std::ranges::any_of(
            functions_, [&](const FunctionText& each) { return index_of(each.function) == function; });
    }

    /// Other functions could call the traced ones, and would lack the new arguments.
    void blank_out_other_code() {
        const typed::SourceMap& map = module_.source_map;
        for (std::size_t i = 0; i < module_.functions.size(); ++i)
            if (!needed_.contains(i)) map.blank_out_code(source_, module_.functions[i].span);
        if (pass_.is_plain())
            for (const typed::Span span : map.needing_helpers) map.blank_out_code(source_, span);
        for (const typed::Span keyword : map.stage_keywords) typed::blank_out(source_, keyword);
    }

    /// Returns the text that must follow the source.
    std::string add_entry() {
        if (pass_.is_plain()) {
            const bool is_matched = !rewriting_.has_own_work_size || !result_.sees_writes;
            const int axes = !is_matched ? 0 : pass_.usage.is_one_dimensional() ? 1 : 2;
            extend_kernel(functions_[0], pass_, rewriting_.file, logs_, axes, edits_);
            return {};
        }
        for (const FunctionText& text : functions_)
            for (std::size_t i = text.body.first; i < text.body.end; ++i)
                if (!logs_ && rewriting_.hides_transparent && text.function.built_ins.contains("value_at") &&
                    text.tokens.is(i, "value_at"))
                    edits_.wrap(text.tokens.span_of({i, i + 1}), "cleave_", "");
        return wrap_pixel_function(functions_[0], pass_, rewriting_.file, logs_, source_, edits_);
    }

    void add_sites(const FunctionText& text, const Sites& sites) {
        const auto is_allowed = [&](int line) {
            return !exclusions_.lines.contains({text.function.origin.file, line});
        };
        for (const CountSite& site : sites.counts)
            if (is_allowed(site.line)) add_count(text, site);
        for (const ValueSite& site : sites.values) {
            if (!is_in_file(text.function) || !is_allowed(site.line)) continue;
            const bool follows_writes =
                !sites.writes.empty() && sites.writes.back().place.first < site.tokens.end;
            const auto place = [&](const NamedValue& value, std::size_t element) {
                return logs_ ? place_in_log(site, value, element)
                             : place_in_picture(site, value, follows_writes || is_written(sites, site));
            };
            code_.add_values(text, site, place, source_);
        }
        for (const WriteSite& site : sites.writes)
            if (is_allowed(site.line)) code_.add_write(text, site);
    }

    /// Returns whether the value is that of a place in a buffer, which is known only once it has been
    /// written.
    static bool is_written(const Sites& sites, const ValueSite& site) {
        return std::ranges::any_of(
            sites.writes, [&](const WriteSite& write) { return write.place.first == site.tokens.first; });
    }

    void add_count(const FunctionText& text, const CountSite& site) {
        if (is_in_file(text.function)) {
            const std::size_t at = result_.layout.reserve(1);
            result_.layout.counts.push_back({at, site});
            return code_.add_count(text, site, fmt::format("cleave_count(cleave_t, {})", at));
        }
        Cost sum;
        for (const auto& [line, cost] : site.costs)
            sum = {sum.operations + cost.operations, sum.reads + cost.reads};
        if (!site.costs.empty())
            code_.add_count(
                text, site,
                fmt::format("cleave_charge(cleave_t, cleave_from, {}, {})", sum.operations, sum.reads));
    }

    std::optional<std::size_t> place_in_log(const ValueSite& site, const NamedValue& value,
                                            std::size_t element) {
        std::vector<LogLayout::Variable>& variables = result_.layout.variables;
        auto known = std::ranges::find_if(variables, [&](const LogLayout::Variable& each) {
            return each.line == site.line && each.value.name == value.name && each.value.type == value.type &&
                   each.value.elements == value.elements;
        });
        if (known == variables.end()) {
            known = variables.insert(known, {0, site.line, site.column, value});
            known->at = result_.layout.reserve(known->stride() * value.expressions.size());
        }
        known->column = std::min(known->column, site.column);
        return known->at + element * known->stride();
    }

    std::optional<std::size_t> place_in_picture(const ValueSite& site, const NamedValue& value,
                                                bool follows_writes) {
        if (computes_all()) return 0;
        if (site.line != rewriting_.variable->line || value.name != rewriting_.variable->name ||
            !value.can_be_shown())
            return std::nullopt;
        if (!std::exchange(has_variable_, true)) result_.shown_type = value.type;
        return follows_writes ? 1 : 0;
    }

    void note_untraced_functions() {
        Strings names;
        for (const std::size_t i : module_.reachable_from(index_of(functions_[0].function)))
            if (!is_traced(i) && is_in_file(module_.functions[i])) names.push_back(module_.functions[i].name);
        if (!names.empty())
            result_.notes.push_back(
                fmt::format("The code in '{}' is not traced: a macro makes it or calls it from a "
                            "function of its own, or its name has another meaning too.",
                            fmt::join(names, "', '")));
    }

    /// Returns the header and the definitions that decide what `printf` does.
    std::string printing(const Catalogue& catalogue) {
        const auto prints = [&](std::size_t i) { return module_.functions[i].built_ins.contains("printf"); };
        if (std::ranges::none_of(needed_, prints)) return {};
        if (!logs_) return catalogue.engine_source("debugger/quiet.h");
        if (exclusions_.printing ||
            std::ranges::any_of(needed_, [&](std::size_t i) { return prints(i) && !is_traced(i); })) {
            result_.notes.emplace_back(
                "What printf writes is not shown, because a call of it cannot be traced.");
            return catalogue.engine_source("debugger/quiet.h");
        }
        std::set<std::string> printers;
        const auto add_printer = [&](typed::Scalar scalar, std::size_t count) {
            printers.insert(fmt::format("CLEAVE_PRINTER({}, CLEAVE_{}, {}, {})\n", name_of(scalar, count),
                                        is_floating(scalar)   ? "FLOATING"
                                        : is_unsigned(scalar) ? "UNSIGNED"
                                                              : "SIGNED",
                                        bytes_of(scalar), count));
        };
        using enum typed::Scalar;
        for (const typed::Scalar scalar : {Int, Uint, Long, Ulong, Float}) add_printer(scalar, 1);
        for (const FunctionText& text : functions_)
            typed::for_each_expression(text.function.body, [&](const typed::Expression& call) {
                for (const typed::Expression& argument : call.operands)
                    if (const typed::Type& type = module_.type_of(argument);
                        call.name == "printf" && type.is_number() &&
                        (type.is_vector() || type.scalar == Double))
                        add_printer(type.scalar, type.count);
            });
        return fmt::format("{}{}", catalogue.engine_source("debugger/print.h"), fmt::join(printers, ""));
    }

    std::string prelude(const Catalogue& catalogue) {
        std::string text = pass_.is_plain() ? "#define CLEAVE_IS_KERNEL\n" : "typedef Text CleaveLog;\n";
        if (computes_all()) text += "#define CLEAVE_COMPUTES_ALL\n";
        if (!logs_)
            return text + catalogue.engine_source("debugger/picture.h") + code_.definitions() +
                   printing(catalogue);
        LogLayout& layout = result_.layout;
        for (const FunctionText& each : functions_)
            if (is_in_file(each.function))
                layout.lines = std::max<std::size_t>(layout.lines, each.line_of(each.body.end) + 1);
        layout.lines_at = layout.reserve(2 * layout.lines);
        const std::string printers = printing(catalogue);
        layout.printed_at = layout.reserve(printers.empty() ? 0 : LogLayout::printed_words);
        for (const auto& [name, number] :
             std::map<std::string_view, std::size_t>{{"LINES", layout.lines},
                                                     {"LINES_AT", layout.lines_at},
                                                     {"PRINTED_AT", layout.printed_at},
                                                     {"PRINTED_WORDS", LogLayout::printed_words},
                                                     {"EARLIER_VALUES", LogLayout::earlier_values},
                                                     {"MOST_COUNTS", rewriting_.most_counts}})
            text += fmt::format("#define CLEAVE_{} {}\n", name, number);
        return text + catalogue.engine_source("debugger/log.h") + code_.definitions() + printers;
    }

    const Pass& pass_;
    const Rewriting& rewriting_;
    const std::vector<FunctionText>& functions_;
    const typed::Module& module_;
    const Exclusions& exclusions_;
    const std::set<std::size_t> needed_;
    const bool logs_;
    std::string source_;
    SourceEdits edits_;
    SiteCode code_{edits_};
    TracedSource result_;
    bool has_variable_ = false;
};

Diagnostics errors_in(const typed::Module& module, std::optional<std::size_t> entry) {
    Diagnostics errors = entry ? module.diagnostics_for(*entry) : module.diagnostics;
    std::erase_if(errors,
                  [](const Diagnostic& each) { return each.severity != Diagnostic::Severity::Error; });
    return errors;
}

}  // namespace

// Macros can make any rewriting wrong. So the front end checks each attempt, and the lines that it refuses
// are left alone in the next.
TracedSource traced_source(const Pass& pass, const Rewriting& rewriting, const Catalogue& catalogue) {
    constexpr int max_attempts = 5;
    ParseRequest request = *pass.file;
    request.pixel = type_name(rewriting.pixel);
    request.wants_words = true;
    const auto module = catalogue.parser().parse(request);
    const std::string& name = pass.function().name;
    const auto entry = module->find_entry(name);
    typed::require_no_errors(errors_in(*module, entry));
    const CodeTokens tokens(request.source, *module);
    const std::vector<FunctionText> functions = traceable_functions(*module, tokens, entry.value());

    Exclusions exclusions;
    for (int attempt = 1;; ++attempt) {
        TracedSource result = SourceRewriter(pass, rewriting, functions, exclusions).rewrite(catalogue);
        result.module = catalogue.parser().parse(result.request);
        const auto traced_entry = result.module->find_entry(pass.is_plain() ? name : traced_entry_name);
        const Diagnostics errors = errors_in(*result.module, traced_entry);
        if (traced_entry && errors.empty()) {
            result.entry = *traced_entry;
            for (const auto& [file, line] : exclusions.lines)
                if (is_same_file(file, rewriting.file))
                    result.notes.push_back(fmt::format("Line {} cannot be traced.", line));
            return result;
        }
        const std::size_t before = exclusions.lines.size();
        for (const Diagnostic& error : errors)
            if (error.location) exclusions.lines.emplace(error.location->file, error.location->line);
        const bool is_stuck = exclusions.lines.size() == before;
        if (attempt == max_attempts || (is_stuck && exclusions.printing))
            throw Error("'{}' cannot be traced, because the code that would watch it does not compile{}.",
                        name, errors.empty() ? "" : fmt::format(" ({})", errors[0].text()));
        if (is_stuck) exclusions = {.printing = true};
    }
}

}  // namespace cleave
