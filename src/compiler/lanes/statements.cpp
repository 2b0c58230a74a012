#include "compiler/lanes/statements.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compiler/analysis/loops.hpp"
#include "compiler/lanes/expressions.hpp"
#include "compiler/lanes/harmless.hpp"
#include "compiler/lanes/operators.hpp"
#include "compiler/lanes/places.hpp"

namespace cleave::lanes {
namespace {

using typed::Statement;

/// PoCL unrolls a loop only when asked to. These limits keep the result quick to build.
constexpr std::size_t max_unrolled_weight = 400, max_asked_weight = 4000;

/// Copies of a larger body need more registers than there are, and the driver then orders their operations so
/// that each waits for the one before. Unrolling still pays if it lets an array live in registers.
constexpr std::size_t max_unrolled_body = 56;

/// A branch with at most this many operations is cheaper to compute for no lane than to test and skip.
constexpr std::size_t max_unguarded_operations = 24;

/// Returns lines as the start or the step of a `for`, if they are simple enough for that.
std::optional<std::string> as_loop_clause(const Strings& lines, bool may_declare) {
    Strings parts;
    for (const std::string& line : lines) {
        // An assignment has one word before its operator, and a declaration has a type too.
        const auto words = split(line, " ");
        const bool assigns = words.size() == 1 ? line.starts_with("++") || line.starts_with("--")
                                               : is_in_word_list(words[1], "= += -=");
        const bool declares = words.size() > 3 && words[2] == "=";
        if (!assigns && !(declares && may_declare && lines.size() == 1)) return std::nullopt;
        parts.push_back(line.substr(0, line.size() - 1));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

class StatementWriter {
public:
    explicit StatementWriter(FunctionWriter& writer) : writer_(writer) {}

    Specialisation write_definition(const Specialisation::Key& key) {
        const typed::Function& function = writer_.function;
        const bool masks_returns = writer_.facts.masked_regions.contains({nullptr, Region::Kind::Function});
        writer_.regions = {{.mask = key.is_masked || masks_returns ? writer_.fresh_name("on") : ""}};
        Strings arguments;
        for (std::size_t i = 0; i < key.arguments.size(); ++i) add_argument(i, key.arguments[i], arguments);
        const std::string mask = writer_.regions[0].mask;
        if (masks_returns && !key.is_masked) writer_.add(fmt::format("Mask {} = ALL_LANES;", mask));
        if (masks_returns && writer_.type(function.result).kind != typed::Type::Kind::Void) {
            result_ = temporary(writer_, function.result, Variation::Varying, "result");
            writer_.result_name = result_->object.text;
            writer_.facts.result = Variation::Varying;
        }
        if (key.must_vary) writer_.facts.result = Variation::Varying;
        write_block(function.body);
        Strings body = writer_.take_lines();
        if (result_ && body.back() != writer_.exit_from(0)) body.push_back(writer_.exit_from(0));

        Specialisation& written = writer_.written;
        written.takes_mask = key.is_masked && (written.takes_mask || masks_returns);
        if (written.takes_mask) arguments.push_back("Mask " + mask);
        if (written.remembers) arguments.emplace_back("RecentResult* recent");
        written.result = writer_.facts.result.value_or(Variation::Uniform);
        for (std::size_t i = 0; i < key.arguments.size(); ++i)
            if (writer_.facts.variables[i].points_to_varying && !key.arguments[i].points_to_varying)
                written.needs_varying_targets.insert(i);
        writer_.add_block(fmt::format("{} ({})", writer_.declaration(function.result, {written.result}, ""),
                                      fmt::join(arguments, ", ")),
                          std::move(body));
        written.definition =
            fmt::format("// {}\n{}\n", origin_of(function), fmt::join(writer_.take_lines(), "\n"));
        return std::move(written);
    }

private:
    /// Returns the function's file and line, in characters that cannot end or continue a comment.
    static std::string origin_of(const typed::Function& function) {
        std::string name = function.origin.short_text();
        std::ranges::replace_if(
            name, [](unsigned char c) { return c < ' ' || c == '\\' || c == '?'; }, '_');
        return name;
    }

    /// An argument that the function makes vary is passed as the caller has it, and copied to a variable.
    void add_argument(std::size_t index, Layout given, Strings& arguments) {
        const typed::TypeId type = writer_.function.variables[index].type;
        const Layout own = writer_.facts.variables.try_emplace(index, given).first->second;
        const bool is_copied = own.variation != given.variation, is_pointer = writer_.type(type).is_pointer();
        const std::string name = is_copied ? writer_.fresh_name("given_" + writer_.name_of_variable(index))
                                           : writer_.name_of_variable(index);
        arguments.push_back(writer_.declaration(type, {given.variation, own.points_to_varying}, name));
        if (is_pointer && given.variation == Variation::Varying)
            arguments.push_back(fmt::format("int16 {}__offsets", name));
        writer_.begin_scope(index);
        if (!is_copied) return;
        const Target target{own.points_to_varying ? Variation::Varying : Variation::Uniform, std::nullopt,
                            index};
        declare(writer_, index,
                is_pointer ? Value{.type = type, .parts = {{name}}, .target = target}
                           : load(writer_, {type, {name}, {given.variation}}, type));
    }

    void write_block(const Statement& block) {
        for (const Statement& statement : block.statements) {
            if (statement.position.line > 0) writer_.position = statement.position;
            switch (statement.kind) {
                case Statement::Kind::Block: write_block(statement); break;
                case Statement::Kind::Declare: write_declaration(statement); break;
                case Statement::Kind::Evaluate: execute(writer_, statement.expressions[0]); break;
                case Statement::Kind::If: write_if(statement); break;
                case Statement::Kind::Loop: write_loop(statement); break;
                case Statement::Kind::Switch: write_switch(statement); break;
                default: return write_jump(statement);
            }
        }
    }

    void write_declaration(const Statement& statement) {
        writer_.begin_scope(statement.variable);
        declare(writer_, statement.variable,
                statement.expressions.empty() ? std::nullopt
                                              : std::optional(evaluate(writer_, statement.expressions[0])));
    }

    /// Writes something that opens regions. If a jump in it may have turned off the last lane of the region
    /// around it, this then leaves that region, because all code assumes that some lane is on.
    void with_exit_check(const std::function<void()>& write) {
        const std::size_t before = std::exchange(outermost_left_, SIZE_MAX);
        write();
        if (const auto region = writer_.innermost_masked(); region && outermost_left_ <= *region)
            writer_.add(
                fmt::format("if (!any_lane({})) {}", writer_.mask()->text, writer_.exit_from(*region)));
        outermost_left_ = std::min(outermost_left_, before);
    }

    void write_if(const Statement& statement) {
        Code condition = evaluate(writer_, statement.expressions[0]).code();
        const Statement &then = statement.statements[0], &otherwise = statement.statements[1];
        if (condition.is_uniform()) {
            writer_.add_block(fmt::format("if ({})", condition.text),
                              writer_.lines_of([&] { write_block(then); }));
            if (!otherwise.statements.empty())
                writer_.add_block("else", writer_.lines_of([&] { write_block(otherwise); }));
            return;
        }
        if (!otherwise.statements.empty()) condition = writer_.copied(condition, "condition");
        with_exit_check([&] {
            for (const Statement* branch : {&then, &otherwise}) {
                if (branch->statements.empty()) continue;
                const auto operations = harmless_operations(writer_, *branch, statement.expressions[0]);
                write_branch(writer_, branch == &then ? condition : unary("!", condition),
                             !operations || *operations > max_unguarded_operations,
                             [&] { write_block(*branch); });
            }
        });
    }

    void write_switch(const Statement& statement) {
        with_exit_check([&] {
            Strings label;
            writer_.enter(Region::Kind::Switch, &statement);
            writer_.add_block("", writer_.lines_of([&] {
                write_block(statement);
                label = writer_.leave();
            }));
            writer_.add(std::move(label));
        });
    }

    /// The test at the start or the end of each iteration of a loop.
    struct LoopTest {
        Strings lines;
        std::optional<std::string> condition;  ///< set instead, if the test can go in the loop's head
    };

    LoopTest loop_test(const Statement& loop) {
        Code condition;
        LoopTest test{writer_.lines_of([&] { condition = evaluate(writer_, loop.expressions[0]).code(); })};
        if (condition.is_uniform() && test.lines.empty() && !loop.tests_last) return {{}, condition.text};
        if (!condition.is_uniform()) {
            writer_.require_mask(writer_.regions.size() - 1);
            test.lines.push_back(fmt::format("{} &= {};", writer_.regions.back().mask, condition.text));
            condition = {fmt::format("any_lane({})", writer_.regions.back().mask), typed::Scalar::Bool};
        }
        test.lines.push_back(fmt::format("if ({}) break;", unary("!", condition).text));
        return test;
    }

    void write_loop(const Statement& loop) {
        with_exit_check([&] {
            // The start comes inside the region, since a lane that has left never reads what it declares.
            writer_.enter(Region::Kind::Loop, &loop);
            Strings start = writer_.lines_of([&] { write_block(loop.statements[0]); });
            const std::size_t weight_before = writer_.written.weight;
            LoopTest test = loop_test(loop);
            Strings step = writer_.lines_of([&] {
                if (loop.expressions.size() > 1) execute(writer_, loop.expressions[1]);
            });
            const auto step_clause = as_loop_clause(step, false), start_clause = as_loop_clause(start, true);
            const bool has_whole_head =
                step_clause && !loop.tests_last &&
                !writer_.facts.masked_regions.contains({&loop, Region::Kind::Iteration});
            Strings body = writer_.lines_of([&] {
                if (!loop.tests_last) writer_.add(std::move(test.lines));
                write_iteration(loop, has_whole_head);
                if (!has_whole_head) writer_.add(loop.tests_last ? std::move(test.lines) : std::move(step));
            });
            if (!start_clause) writer_.add(std::move(start));
            add_unroll_pragma(loop, writer_.written.weight - weight_before);
            writer_.add_block(fmt::format("for ({}; {}; {})", start_clause.value_or(""),
                                          test.condition.value_or(""), has_whole_head ? *step_clause : ""),
                              std::move(body));
            writer_.add(writer_.leave());
        });
    }

    void write_iteration(const Statement& loop, bool can_continue) {
        const auto write = [&] {
            writer_.enter(Region::Kind::Iteration, &loop);
            writer_.regions.back().can_continue = can_continue;
            Strings label;
            Strings body = writer_.lines_of([&] {
                write_block(loop.statements[1]);
                label = writer_.leave();
            });
            label.empty() ? writer_.add(std::move(body)) : writer_.add_block("", std::move(body));
            writer_.add(std::move(label));
        };
        writer_.facts.masked_regions.contains({&loop, Region::Kind::Iteration}) ? with_exit_check(write)
                                                                                : write();
    }

    void add_unroll_pragma(const Statement& loop, std::size_t body_weight) {
        if (loop.unrolling == Statement::Unrolling::Refused) return writer_.add("#pragma nounroll");
        const bool is_asked = loop.unrolling == Statement::Unrolling::Asked;
        const std::optional<std::size_t> iterations = iteration_count(loop);
        const std::size_t weight = iterations.value_or(1) * body_weight;
        if (is_asked ? weight > max_asked_weight
                     : !iterations || *iterations > max_unrolled_iterations || weight > max_unrolled_weight)
            return;
        const auto is_array = [&](const typed::Variable& each) { return writer_.type(each.type).is_array(); };
        if (!is_asked && body_weight > max_unrolled_body &&
            std::ranges::none_of(writer_.function.variables, is_array))
            return;
        if (iterations && *iterations <= 1) return;
        writer_.add("#pragma clang loop unroll(full)");
        writer_.written.weight += weight - body_weight;
        writer_.written.needs_inlining |= !iterations;
    }

    std::size_t target_of(const Statement& jump) const {
        std::size_t region = writer_.regions.size() - 1;
        const auto is_target = [&](Region::Kind kind) {
            return jump.kind == Statement::Kind::Continue ? kind == Region::Kind::Iteration
                   : jump.kind == Statement::Kind::Break
                       ? kind == Region::Kind::Loop || kind == Region::Kind::Switch
                       : false;
        };
        while (region > 0 && !is_target(writer_.regions[region].kind)) --region;
        return region;
    }

    void write_jump(const Statement& jump) {
        const std::size_t target = target_of(jump);
        const bool is_partial = writer_.innermost_masked() > target;
        if (is_partial) writer_.require_mask(target);
        if (!jump.expressions.empty() &&
            writer_.type(writer_.function.result).kind == typed::Type::Kind::Void) {
            execute(writer_, jump.expressions[0]);
        } else if (!jump.expressions.empty()) {
            const Value value = evaluate(writer_, jump.expressions[0]);
            if (!result_) return write_plain_return(value);
            store(writer_, *result_, value, writer_.mask());
        }
        if (!is_partial) return writer_.add(writer_.exit_from(target));

        // Only the lanes that are on jump, so they are turned off in every region that they leave.
        const std::size_t innermost = *writer_.innermost_masked();
        for (std::size_t region = target; region < innermost; ++region)
            if (const std::string& mask = writer_.regions[region].mask; !mask.empty())
                writer_.add(fmt::format("{} &= ~{};", mask, writer_.regions[innermost].mask));
        writer_.add(writer_.exit_from(innermost));
        outermost_left_ = std::min(outermost_left_, target);
    }

    void write_plain_return(const Value& value) {
        std::optional<Variation>& result = writer_.facts.result;
        const Variation needed = join(result.value_or(value.variation()), value.variation());
        writer_.facts.have_changed |= result && result != needed;
        result = needed;
        const std::string text = whole_value(writer_, value, needed == Variation::Varying);
        writer_.add(fmt::format("return {};", text));
    }

    FunctionWriter& writer_;
    std::optional<Place> result_;            // exists if lanes can return at different times
    std::size_t outermost_left_ = SIZE_MAX;  // the outermost region that some lanes have jumped out of
};

}  // namespace

Specialisation write_function(Program& program, const Specialisation::Key& key) {
    for (FunctionFacts facts;;) {
        facts.have_changed = false;
        FunctionWriter writer(program, program.module().functions[key.function], facts);
        Specialisation written = StatementWriter(writer).write_definition(key);
        if (!facts.have_changed) return written;
    }
}

}  // namespace cleave::lanes
