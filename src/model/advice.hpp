#pragma once

#include <span>
#include <string>

#include "model/machine/counter.hpp"

namespace cleave::model {

/// Says in a sentence what to change in a kernel.
class Advisor {
public:
    /// `kernel` has the launch and its total counts. All the arguments must outlive this.
    Advisor(const KernelReport& kernel, std::span<const LineCounts> lines,
            std::span<const SourceLocation> locations)
        : kernel_(kernel), lines_(lines), locations_(locations) {}

    /// Returns nothing if the line costs too little to be worth a change.
    std::string for_line(std::size_t line) const;
    std::string for_kernel() const;

private:
    struct Advice {
        double loss = 0;  ///< the share of the kernel's lanes, bytes or turns at the banks that is lost
        std::string text;
    };

    Advice worst_of(std::size_t line) const;
    Advice on_branch(const LineCounts& line) const;
    Advice on_global_access(const LineCounts& line) const;
    Advice on_local_access(const LineCounts& line) const;
    Advice on_launch() const;

    const KernelReport& kernel_;
    std::span<const LineCounts> lines_;
    std::span<const SourceLocation> locations_;
};

}  // namespace cleave::model
