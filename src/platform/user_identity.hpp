#pragma once

#include <string>

namespace cleave {

/// The user's name, the machine's name and the home folder. A member that cannot be found is empty.
struct UserIdentity {
    std::string user, host, home;
};

UserIdentity own_identity();

}  // namespace cleave
