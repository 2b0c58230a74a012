#include "debugger/source/count_sites.hpp"

#include <algorithm>
#include <set>

namespace cleave {
namespace {

bool is_constant(const typed::Expression& expression) {
    using enum typed::Expression::Kind;
    const auto kind = expression.kind;
    return expression.integer || kind == Literal ||
           ((kind == Convert || kind == Unary || kind == Binary || kind == Construct) &&
            std::ranges::all_of(expression.operands, is_constant));
}

bool starts_with_any(std::string_view name, std::string_view prefixes) {
    return std::ranges::any_of(split(prefixes, " "),
                               [&](std::string_view each) { return name.starts_with(each); });
}

/// Finds the sites of one function, and what each costs.
class CountFinder {
public:
    CountFinder(const FunctionText& text, bool reads_buffers)
        : text_(text), tokens_(text.tokens), reads_buffers_(reads_buffers) {}

    std::vector<CountSite> find() {
        sites_.push_back(
            {CountSite::Form::Entry, {text_.body.first, text_.body.first}, text_.line_of(text_.name)});
        for (const bool wants_declarations : {true, false})
            typed::for_each_statement(text_.function.body, [&](const typed::Statement& statement) {
                // A declaration goes first, because lowering may have put other statements at its position.
                if ((statement.kind == typed::Statement::Kind::Declare) == wants_declarations) add(statement);
            });
        const auto statements = std::ssize(sites_);
        for (std::size_t i = text_.body.first; i < text_.body.end; ++i) add_operands_after(i);
        typed::for_each_expression(text_.function.body,
                                   [&](const typed::Expression& each) { add_cost(each); });
        sites_.erase(std::remove_if(sites_.begin() + statements, sites_.end(),
                                    [](const CountSite& site) { return site.costs.empty(); }),
                     sites_.end());
        return std::move(sites_);
    }

private:
    void add_site(CountSite::Form form, std::optional<TokenRange> range, std::size_t on_line_of) {
        if (range) sites_.push_back({form, *range, text_.line_of(on_line_of)});
    }

    void add_expression(std::optional<TokenRange> range) {
        if (range && range->first < range->end) add_site(CountSite::Form::Expression, range, range->first);
    }

    void add(const typed::Statement& statement) {
        using enum typed::Statement::Kind;
        const auto found = statement.kind != Block ? text_.token_at(statement.position) : std::nullopt;
        if (!found || !seen_.insert(*found).second) return;
        const std::size_t first = *found;
        const bool is_in_block = tokens_.is(first - 1, "; { }");
        if (tokens_[first].is_statement) {
            if (is_in_block) add_site(CountSite::Form::Statement, TokenRange{first, first + 1}, first);
        } else if (tokens_.is(first, "if while switch")) {
            if (tokens_.is(first + 1, "(")) add_expression(tokens_.up_to(first + 2));
        } else if (tokens_.is(first, "for")) {
            add_for(first);
        } else if (tokens_.is(first, "do")) {
            const auto end = tokens_.is(first + 1, "{") ? tokens_.partner(first + 1) : std::nullopt;
            if (end && tokens_.is(*end + 1, "while")) add_expression(tokens_.up_to(*end + 3));
        } else if (tokens_.is(first, "return") && !tokens_.is(first + 1, ";")) {
            add_site(CountSite::Form::Expression, tokens_.up_to(first + 1), first);
        } else if (tokens_.is(first, "return break continue goto")) {
            if (const auto range = tokens_.up_to(first))
                add_site(CountSite::Form::Jump, TokenRange{first, range->end + 1}, first);
        } else if (statement.kind == Declare) {
            add_declaration(first);
        } else if (statement.kind == Evaluate && !tokens_.is(first, "case default")) {
            add_expression(tokens_.up_to(first));
        }
    }

    void add_declaration(std::size_t first) {
        if (!tokens_.is(first - 1, "("))
            return add_site(CountSite::Form::Statement, tokens_.up_to(first), first);
        // Nothing can be put before the start of a `for`, so its first values are counted.
        for (auto range = tokens_.up_to(first, "="); range && tokens_.is(range->end, "=");
             range = tokens_.up_to(range->end + 1, "="))
            if (!tokens_.is(range->end + 1, "{")) add_expression(tokens_.up_to(range->end + 1, ","));
    }

    void add_for(std::size_t keyword) {
        const auto start = tokens_.is(keyword + 1, "(") ? tokens_.up_to(keyword + 2) : std::nullopt;
        const auto condition = start ? tokens_.up_to(start->end + 1) : std::nullopt;
        if (!condition) return;
        if (condition->first == condition->end) add_site(CountSite::Form::NoCondition, condition, keyword);
        add_expression(condition);
        add_expression(tokens_.up_to(condition->end + 1));
    }

    void add_operands_after(std::size_t sign) {
        const auto add_operand = [&](std::optional<TokenRange> range) {
            for (std::size_t i = range ? range->first : 0; range && i < range->end; ++i)
                if (tokens_[i].is_loose) return;
            add_expression(range);
        };
        if (tokens_.is(sign, "&&")) add_operand(tokens_.up_to(sign + 1, "&& || ? : ,"));
        if (tokens_.is(sign, "||")) add_operand(tokens_.up_to(sign + 1, "|| ? : ,"));
        const auto chosen = tokens_.is(sign, "?") ? tokens_.up_to(sign + 1, ":") : std::nullopt;
        if (!chosen) return;
        add_operand(chosen);
        add_operand(tokens_.up_to(chosen->end + 1, ": ,"));
    }

    /// An operation on a vector counts once for each component.
    Cost cost_of(const typed::Expression& expression) {
        using enum typed::Expression::Kind;
        const auto kind = expression.kind;
        const bool is_plain_store = kind == Assign && !uses_old_value(expression.operands[1]);
        if (is_plain_store || kind == Address) unread_.insert(&whole_of(expression.operands[0]));
        if (kind == Read || (kind == BuiltIn && expression.name.starts_with("read_image")))
            return {.reads = 1};
        if (kind == BuiltIn && expression.name.starts_with("vload")) {
            const typed::Type& from = text_.module.type_of(expression.operands.back());
            return {.reads = reads_buffers_ && from.space == typed::AddressSpace::Global ? 1 : 0};
        }
        if (is_in_global_memory(text_.module, expression))
            return {.reads = reads_buffers_ && !unread_.contains(&expression) ? 1 : 0};
        const bool is_function =
            (kind == Call && text_.module.functions[expression.index].is_built_in) ||
            (kind == BuiltIn && !starts_with_any(expression.name,
                                                 "get_ barrier work_group_barrier mem_fence printf "
                                                 "write_image vstore convert_"));
        if ((!is_function && kind != Unary && kind != Binary) || is_constant(expression)) return {};
        std::size_t components = 1;
        for (const typed::Expression& operand : expression.operands)
            if (const typed::Type& type = text_.module.type_of(operand); type.is_number())
                components = std::max(components, type.count);
        return {.operations = static_cast<std::int64_t>(components)};
    }

    static bool uses_old_value(const typed::Expression& value) {
        const typed::Expression& sum = without_conversions(value);
        return sum.kind == typed::Expression::Kind::Binary &&
               without_conversions(sum.operands[0]).kind == typed::Expression::Kind::OldValue;
    }

    void add_cost(const typed::Expression& expression) {
        const Cost cost = cost_of(expression);
        const auto token =
            cost.operations + cost.reads > 0 ? text_.token_at(expression.position) : std::nullopt;
        CountSite* innermost = nullptr;
        for (CountSite& site : sites_)
            if (token && site.tokens.first <= *token && *token < site.tokens.end &&
                (innermost == nullptr || site.tokens.first >= innermost->tokens.first))
                innermost = &site;
        if (innermost == nullptr) return;
        Cost& sum = innermost->costs[text_.line_of(*token)];
        sum.operations += cost.operations;
        sum.reads += cost.reads;
    }

    const FunctionText& text_;
    const CodeTokens& tokens_;
    bool reads_buffers_;
    std::vector<CountSite> sites_;
    std::set<std::size_t> seen_;                 // the first tokens of statements
    std::set<const typed::Expression*> unread_;  // places that are only written, or whose address is taken
};

}  // namespace

std::vector<CountSite> count_sites(const FunctionText& text, bool reads_buffers) {
    return CountFinder(text, reads_buffers).find();
}

bool is_in_global_memory(const typed::Module& module, const typed::Expression& expression) {
    if (expression.kind != typed::Expression::Kind::Element) return false;
    const typed::Type& base = module.type_of(expression.operands[0]);
    return base.is_pointer() && base.space == typed::AddressSpace::Global;
}

}  // namespace cleave
