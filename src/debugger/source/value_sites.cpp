#include "debugger/source/value_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "debugger/source/count_sites.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_kept_elements = 9, max_kept_members = 12;

bool can_be_kept(const typed::Type& type) {
    return type.is_number() && type.scalar != typed::Scalar::Half;
}

void add_array(const typed::Module& module, const typed::Type& array, NamedValue value,
               std::vector<NamedValue>& values) {
    const typed::Type* element = &array;
    for (value.elements = 1; element->is_array(); element = &module.types[element->element]) {
        Strings longer;
        for (const std::string& outer : value.expressions)
            for (std::size_t i = 0; i < element->count && longer.size() < max_kept_elements; ++i)
                longer.push_back(fmt::format("{}[{}]", outer, i));
        value.expressions = longer;
        value.elements *= element->count;
    }
    value.type = {element->scalar, element->count};
    if (can_be_kept(*element) && value.elements > 0) values.push_back(std::move(value));
}

/// Adds the parts of a value that can be kept. Pointers, unions and the engine's structs have none.
void add_parts(const typed::Module& module, typed::TypeId id, const std::string& name,
               const std::string& expression, bool is_rgba8, std::vector<NamedValue>& values) {
    const typed::Type& type = module.types[id];
    if (values.size() == max_kept_members) return;
    is_rgba8 = is_rgba8 && type.is_scalar() && type.scalar == typed::Scalar::Uint;
    if (can_be_kept(type)) values.push_back({name, {type.scalar, type.count, is_rgba8}, {expression}});
    if (type.is_array()) add_array(module, type, {.name = name, .expressions = {expression}}, values);
    if (type.kind != typed::Type::Kind::Struct || type.is_built_in) return;
    for (const typed::Field& field : type.fields)
        if (!field.name.starts_with("unnamed_"))
            add_parts(module, field.type, name + '.' + field.name, expression + '.' + field.name,
                      field.type_name == "Rgba8", values);
}

bool has_side_effects(const typed::Expression& expression) {
    using enum typed::Expression::Kind;
    return expression.kind == Assign || expression.kind == Call || expression.kind == BuiltIn ||
           std::ranges::any_of(expression.operands, has_side_effects);
}

/// Finds the sites of one function.
class ValueFinder {
public:
    explicit ValueFinder(const FunctionText& text)
        : text_(text), module_(text.module), tokens_(text.tokens), function_(text.function) {}

    Sites find() {
        using enum typed::Statement::Kind;
        for (std::size_t i = 0; i < function_.arguments.size(); ++i) add_argument(i);
        typed::for_each_statement(function_.body, [&](const typed::Statement& statement) {
            const auto first = statement.kind != Block ? text_.token_at(statement.position) : std::nullopt;
            if (!first || tokens_.is(*first, "switch case default")) return;
            if (statement.kind == Declare) add_declaration(statement, *first);
            if (statement.kind == Return && tokens_.is(*first, "return")) add_return(*first);
            if (statement.kind == Evaluate && !declarations_.contains(*first)) add_effects(statement, *first);
        });
        typed::for_each_expression(function_.body, [&](const typed::Expression& expression) {
            const bool is_assignment = expression.kind == typed::Expression::Kind::Assign;
            const bool writes_image = expression.kind == typed::Expression::Kind::BuiltIn &&
                                      expression.name.starts_with("write_image");
            const auto token =
                is_assignment || writes_image ? text_.token_at(expression.position) : std::nullopt;
            if (token)
                is_assignment ? add_assignment(expression, *token) : add_image_write(expression, *token);
        });
        return std::move(sites_);
    }

private:
    using Form = ValueSite::Form;

    /// The value is shown beside the token `shown_at`.
    void add_site(Form form, TokenRange range, std::size_t shown_at, typed::TypeId type,
                  const std::string& name, bool is_rgba8, std::string_view expression = {}) {
        const typed::Position position = tokens_[shown_at].position;
        ValueSite site{form, range, position.line, position.column};
        add_parts(module_, type, name, expression.empty() ? name : std::string(expression), is_rgba8,
                  site.values);
        if (!site.values.empty()) sites_.values.push_back(std::move(site));
    }

    void add_variable(Form form, TokenRange range, std::size_t shown_at, std::size_t index) {
        const typed::Variable& variable = function_.variables[index];
        add_site(form, range, shown_at, variable.type, variable.name, rgba8_variables_.contains(index));
    }

    void add_argument(std::size_t index) {
        const typed::Argument& argument = function_.arguments[index];
        if (argument.is("Rgba8")) rgba8_variables_.insert(index);
        for (std::size_t i = text_.arguments.first; i < text_.arguments.end; ++i)
            if (!argument.name.empty() && tokens_.is(i, argument.name))
                return add_variable(Form::Entry, {text_.body.first, text_.body.first}, i, index);
    }

    /// Returns the token that names a variable in its declaration, if the variable gets a first value.
    std::optional<std::size_t> declared_name(TokenRange declaration, const std::string& name) const {
        for (std::size_t first = declaration.first; first < declaration.end;) {
            const auto head = tokens_.up_to(first, "= ,"), whole = tokens_.up_to(first, ",");
            if (!head || !whole) break;
            for (std::size_t i = first; i < head->end && tokens_.is(head->end, "="); ++i)
                if (tokens_.is(i, name) && !tokens_.is(i - 1, "[")) return i;
            first = whole->end + 1;
        }
        return std::nullopt;
    }

    void add_declaration(const typed::Statement& statement, std::size_t first) {
        declarations_.insert(first);
        const auto range = tokens_.up_to(first);
        if (!range) return;
        if (tokens_.is(first, "Rgba8") || tokens_.is(first + 1, "Rgba8"))
            rgba8_variables_.insert(statement.variable);
        const typed::Variable& variable = function_.variables[statement.variable];
        const auto name = declared_name(*range, variable.name);
        if (!name) return;
        if (!tokens_.is(first - 1, "(")) {
            // The first value stays as it is written, because it may have to be a constant.
            add_variable(Form::AfterStatement, {first, range->end + 1}, *name, statement.variable);
            for (const typed::Expression& value : statement.expressions)
                add_passed_variables(value, Form::AfterStatement, {first, range->end + 1});
        } else if (const auto value = tokens_.up_to(*name + 2, ",");
                   value && module_.types[variable.type].is_number() && !tokens_.is(value->first, "{")) {
            add_variable(Form::Result, *value, *name, statement.variable);
        }
    }

    void add_return(std::size_t keyword) {
        const auto value = tokens_.up_to(keyword + 1);
        if (!value || value->first == value->end) return;
        const bool is_number = module_.types[function_.result].is_number();
        add_site(is_number ? Form::Result : Form::Return,
                 is_number ? *value : TokenRange{keyword, value->end + 1}, keyword, function_.result,
                 "return", function_.result_name == "Rgba8", returned_variable);
    }

    /// A call may change a variable whose address it is given.
    void add_passed_variables(const typed::Expression& within, Form form, TokenRange range) {
        using enum typed::Expression::Kind;
        typed::for_each_expression(within, [&](const typed::Expression& call) {
            for (const typed::Expression& argument : call.operands) {
                const typed::Expression& address = without_conversions(argument);
                if ((call.kind != Call && call.kind != BuiltIn) || address.kind != Address ||
                    module_.type_of(address).space != typed::AddressSpace::Private)
                    continue;
                const typed::Expression& place = address.operands[0];
                const typed::Expression& variable = place.kind == Element ? place.operands[0] : place;
                const auto token = variable.kind == Variable && !module_.type_of(variable).is_pointer()
                                       ? text_.token_at(variable.position)
                                       : std::nullopt;
                if (token && !tokens_[*token].is_macro) add_variable(form, range, *token, variable.index);
            }
        });
    }

    /// Adds what can be read only once a whole statement has run.
    void add_effects(const typed::Statement& statement, std::size_t first) {
        const auto range = tokens_.up_to(first);
        if (!range) return;
        const typed::Expression& expression = statement.expressions[0];
        add_passed_variables(expression, Form::AfterExpression, *range);
        if (expression.kind != typed::Expression::Kind::Assign || !module_.type_of(expression).is_record() ||
            has_side_effects(expression.operands[0]))
            return;
        if (const auto place = tokens_.up_to(first, "="); place && tokens_.is(place->end, "=")) {
            const std::string name = tokens_.text_of(*place);
            add_site(Form::AfterExpression, *range, first, expression.type, name, false, '(' + name + ')');
        }
    }

    void add_assignment(const typed::Expression& assignment, std::size_t sign) {
        const bool is_step = tokens_.is(sign, "++ --"), is_postfix = assignment.index == 1;
        if (!is_step && !tokens_.is(sign, assignment_operators)) return;
        const auto place = is_step ? tokens_.stepped_place(sign, is_postfix) : tokens_.assigned_place(sign);
        const auto value = is_step ? TokenRange{sign + 1, sign + 1} : tokens_.up_to(sign + 1, ", :");
        if (!place || !value) return;
        const typed::Expression& target = assignment.operands[0];
        if (module_.type_of(assignment).is_number())
            add_site(
                !is_postfix              ? Form::Result
                : tokens_.is(sign, "++") ? Form::Increment
                                         : Form::Decrement,
                {std::min(sign, place->first), std::max(place->end, value->end)}, place->first,
                assignment.type, tokens_.text_of(*place),
                target.kind == typed::Expression::Kind::Variable && rgba8_variables_.contains(target.index));
        if (!is_in_global_memory(module_, whole_of(target))) return;
        // A vector's component has no address.
        TokenRange element = *place;
        while (tokens_.is(element.end - 2, ".")) element.end -= 2;
        sites_.writes.push_back({element, std::nullopt, text_.line_of(element.first)});
    }

    void add_image_write(const typed::Expression& call, std::size_t name) {
        const auto image = tokens_.is(name + 1, "(") ? tokens_.up_to(name + 2, ",") : std::nullopt;
        const auto place = image ? tokens_.up_to(image->end + 1, ",") : std::nullopt;
        const auto value = place ? tokens_.up_to(place->end + 1) : std::nullopt;
        if (!value || !tokens_.is(name, call.name) || call.operands.size() != 3) return;
        add_site(Form::Result, *value, image->first, call.operands[2].type, tokens_.text_of(*image), false);
        sites_.writes.push_back({*place, TokenRange{name, value->end + 1}, text_.line_of(name)});
    }

    const FunctionText& text_;
    const typed::Module& module_;
    const CodeTokens& tokens_;
    const typed::Function& function_;
    Sites sites_;
    std::set<std::size_t> declarations_;  // their first tokens
    std::set<std::size_t> rgba8_variables_;
};

}  // namespace

Sites value_and_write_sites(const FunctionText& text) {
    return ValueFinder(text).find();
}

}  // namespace cleave
