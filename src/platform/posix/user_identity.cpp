#include "platform/user_identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

namespace cleave {

UserIdentity own_identity() {
    const passwd* account = ::getpwuid(::geteuid());
    utsname system{};
    ::uname(&system);
    const char* home = std::getenv("HOME");
    return {account != nullptr ? account->pw_name : "", system.nodename, home != nullptr ? home : ""};
}

}  // namespace cleave
