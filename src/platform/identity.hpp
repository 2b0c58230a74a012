#pragma once

#include <string>

namespace cleave {

/// Who is running the program, and where. What cannot be found is empty.
struct Identity {
    std::string user, host, home;
};

Identity own_identity();

}  // namespace cleave
