// These tests check that the doctor's report hides private details.

#include "doctor/privacy.hpp"
#include "support/catch.hpp"

namespace cleave {
namespace {

TEST_CASE("a doctor's report loses paths, the user and the host, and keeps the names of devices") {
    const UserIdentity identity{"jo", "lab-7.example.org", "/home/Jo van Dam"};
    const auto told = [&](const std::string& text) { return doctor::without_identity(text, identity); };
    CHECK(told("/tmp/a.cl:3:1: error") == "<path>:3:1: error");
    CHECK(told("cannot write '/home/Jo van Dam/.cache/x'") == "cannot write '<path>'");
    CHECK(told(R"(in C:\Users\Jo Dam\a.cl now)") == "in <path> now");
    CHECK(told("-I/opt/sdk and ~/cache") == "-I<path> and <path>");
    CHECK(told("Jo on lab-7 and lab-7.example.org:0, a job") == "<user> on <host> and <host>:0, a job");
    CHECK(told("GeForce/PCIe/SSE2 by Mesa/X.org, 1 / 2") == "GeForce/PCIe/SSE2 by Mesa/X.org, 1 / 2");
}

}  // namespace
}  // namespace cleave
