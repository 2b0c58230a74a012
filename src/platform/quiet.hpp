#pragma once

namespace cleave {

/// From now on only `stdout` leads to standard output. What a kernel prints goes to standard error.
void reserve_standard_output();

/// Discards all that the process writes to standard error until the end of the scope.
class QuietStandardError {
public:
    QuietStandardError();
    ~QuietStandardError();
    QuietStandardError(const QuietStandardError&) = delete;
    QuietStandardError& operator=(const QuietStandardError&) = delete;

private:
    int saved_;
};

}  // namespace cleave
