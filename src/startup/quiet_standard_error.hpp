#pragma once

#include "platform/descriptor.hpp"

namespace cleave {

/// Discards all that the process writes to standard error until the end of the scope.
class QuietStandardError {
public:
    QuietStandardError();
    ~QuietStandardError();
    QuietStandardError(const QuietStandardError&) = delete;
    QuietStandardError& operator=(const QuietStandardError&) = delete;

private:
    Descriptor saved_;
};

}  // namespace cleave
