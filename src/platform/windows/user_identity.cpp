#include "platform/user_identity.hpp"

#include <cstdlib>

namespace cleave {

UserIdentity own_identity() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr ? value : "";
    };
    return {variable("USERNAME"), variable("COMPUTERNAME"), variable("USERPROFILE")};
}

}  // namespace cleave
