#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/code/layout.hpp"
#include "model/code/program.hpp"

namespace cleave::model {

/// Somewhere that holds a value: some columns of a register, or some parts of memory.
struct Place {
    std::string name;  ///< of the variable, for messages
    std::size_t register_index = 0;
    std::vector<std::size_t> columns;

    std::function<Column(Machine&)> address;  ///< empty for a register
    std::size_t offset = 0;                   ///< from that address
    std::vector<std::size_t> components;  ///< if not empty, the place is these components of a vector there
};

/// Turns the typed form into closures. Its parts are in program.cpp, statements.cpp, expressions.cpp and
/// places.cpp.
class Translator {
public:
    using Code = typed::Expression;
    using Kind = typed::Expression::Kind;

    Translator(const typed::Module& module, Program& program) : module_(module), program_(program) {}

    void translate_kernel(std::size_t kernel);

private:
    /// Reads and writes a place. `address` is what the place's own `address` gave.
    struct Accessors {
        std::function<Value(Machine&, const Column& address)> read;
        std::function<void(Machine&, const Column& address, Value)> write;
    };
    /// Where a variable is: an index into the program's memories, or into the machine's registers.
    struct Storage {
        bool is_in_memory = false;
        std::size_t index = 0;
    };

    Site site_of(typed::Position position);
    std::size_t add_memory(const std::string& name, AddressSpace space, typed::TypeId type);
    Invocation function(const typed::Function& definition);
    Evaluation stop_at(typed::Position position, const std::string& what);

    Execution statement(const typed::Statement& code);
    Execution sequence(const std::vector<typed::Statement>& statements);
    Execution declaration(const typed::Statement& code);
    Execution branch(const typed::Statement& code);
    std::optional<std::vector<Place>> only_assigned_registers(const typed::Statement& code);
    Execution loop(const typed::Statement& code);
    Execution choice(const typed::Statement& code);
    Execution jump(const typed::Statement& code);

    Evaluation expression(const Code& code);
    Evaluation expression_by_kind(const Code& code);
    std::function<std::vector<Value>(Machine&)> operands(const Code& code);
    Evaluation unary(const Code& code);
    Evaluation binary(const Code& code);
    BinaryOperator pointer_operator(const Code& code) const;
    Evaluation logical(const Code& code);
    Evaluation conditional(const Code& code);
    Evaluation convert(const Code& code);
    Evaluation construct(const Code& code);
    Evaluation call(const Code& code);
    Evaluation built_in(const Code& code);
    bool is_in_registers(const Code& code, bool may_compute) const;

    Place place(const Code& code, bool is_accessed = true);
    Place element(const Code& code, bool is_accessed);
    Place temporary(const Code& code);
    Place constant(std::size_t index);
    bool is_place(const Code& code) const;
    bool is_pixel_type(typed::TypeId type) const;
    std::vector<std::size_t> columns_within_operand(const Code& code) const;
    Accessors accessors(const Place& where, const Code& code);
    Evaluation read(const Code& code);
    Evaluation address(const Code& code, bool is_accessed = false);
    Evaluation assignment(const Code& code);
    Execution initialisation(Bits to, const Code& value);

    const typed::Module& module_;
    Program& program_;
    std::map<std::pair<std::size_t, int>, Line> lines_;
    std::map<std::size_t, std::size_t> constant_memories_;
    const typed::Function* function_ = nullptr;
    std::set<const Code*> rechecked_reads_, tested_atomics_;
    std::vector<Storage> storage_;        // of that function's variables
    std::vector<Accessors> assignments_;  // those whose values are being translated
};

}  // namespace cleave::model
