#pragma once

#include <functional>
#include <span>

#include "model/machine/machine.hpp"

// These are the active lanes' accesses to memory. Each is checked, counted and recorded. A lane that is out
// of bounds reads 0, and writes nothing.
namespace cleave::model {

Value load(Machine& machine, Site site, const Column& address, std::span<const Part> parts);
void store(Machine& machine, Site site, const Column& address, std::span<const Part> parts,
           const Value& value);

struct Atomic {
    Scalar scalar = Scalar::Int;
    AccessKind kind = AccessKind::Atomic;
    bool accepts_guesses = false;  ///< it is right even if an operand comes from a stale read
    PerLane<Origin> operands;
    std::function<Operand(Operand old, std::size_t lane)> update;
};

/// Updates a scalar for one lane after another, and returns the old values.
Column update_atomically(Machine& machine, Site site, const Column& address, const Atomic& atomic);

/// Sets all of a private memory to zeros with that origin, for the active lanes.
void reset_private(Machine& machine, Site site, Memory& memory, Origin origin);

}  // namespace cleave::model
