#include "compiler/analysis/channels_read.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace cleave {
namespace {

using Code = typed::Expression;
using Uses = std::vector<Channels>;  // for each variable: a vector's components, or an Image's channels

constexpr Channels every_channel(0xf);

class ChannelFinder {
public:
    explicit ChannelFinder(const typed::Module& module) : module_(module) {}

    const Uses& uses_in(std::size_t index) {
        const typed::Function& function = module_.functions[index];
        // A function that calls itself finds this first answer.
        const auto [known, is_new] = known_.try_emplace(index, function.variables.size(), every_channel);
        if (!is_new) return known->second;
        Uses uses(function.variables.size());
        visit(function.body, uses);
        return known->second = uses;
    }

private:
    /// Goes backwards, so that all the uses of a variable are known when its declaration is reached.
    void visit(const typed::Statement& statement, Uses& uses) {
        const bool declares = statement.kind == typed::Statement::Kind::Declare;
        for (const Code& code : statement.expressions)
            visit(code,
                  declares && module_.type_of(code).is_vector() ? uses[statement.variable] : every_channel,
                  uses);
        for (const typed::Statement& inner : statement.statements | std::views::reverse) visit(inner, uses);
    }

    void visit(const Code& code, Channels used, Uses& uses) {
        if (code.kind == Code::Kind::Variable) uses[code.index] |= used;
        if (code.kind == Code::Kind::Unsupported) std::ranges::fill(uses, every_channel);
        for (std::size_t i = 0; i < code.operands.size(); ++i)
            visit(code.operands[i], used_of_operand(code, i, used), uses);
    }

    Channels used_of_operand(const Code& code, std::size_t index, Channels used) {
        const typed::Type& type = module_.type_of(code.operands[index]);
        if (code.kind == Code::Kind::Swizzle && type.count <= used.size()) {
            Channels chosen;
            for (const std::size_t component : code.components) chosen.set(component);
            return chosen;
        }
        if (!type.is_built_in || type.name != "Image") return every_channel;
        if (code.kind == Code::Kind::Member) return {};
        if (code.kind == Code::Kind::Read && module_.type_of(code).is_vector())
            return used & every_channel >> (used.size() - module_.type_of(code).count);
        const bool is_passed =
            code.kind == Code::Kind::Call && index < module_.functions[code.index].arguments.size();
        return is_passed ? uses_in(code.index)[index] : every_channel;
    }

    const typed::Module& module_;
    std::map<std::size_t, Uses> known_;  // by function
};

}  // namespace

std::vector<Channels> channels_read(const typed::Module& module, std::size_t function) {
    return ChannelFinder(module).uses_in(function);
}

}  // namespace cleave
