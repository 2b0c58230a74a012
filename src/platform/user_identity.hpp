#pragma once

#include <string>

namespace cleave {

/// Who is running the program, and where. What cannot be found is empty.
struct UserIdentity {
    std::string user, host, home;
};

UserIdentity own_identity();

}  // namespace cleave
