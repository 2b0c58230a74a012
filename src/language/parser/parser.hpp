#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/hash.hpp"
#include "language/clang/parse.hpp"
#include "platform/process.hpp"

namespace cleave {

/// Turns OpenCL C into the typed form, and remembers the results. Any thread may use it.
class Parser {
public:
    /// `server` is the command that starts a child process to parse users' files, such as {"cleave",
    /// "parse"}. That command must call `serve`. Without one, every file is parsed in this process.
    Parser(Preludes preludes, std::optional<Strings> server)
        : preludes_(std::move(preludes)), server_(std::move(server)) {}

    /// Mistakes in the source are the module's diagnostics. This throws only if the source was too much for
    /// the child.
    std::shared_ptr<const typed::Module> parse(const ParseRequest& request);

    /// Limits this process's memory, and answers a parent's requests until the parent closes the channel.
    void serve(const ProcessChannel& parent) const;

private:
    using Key = HashKey<ParseRequest>;

    std::unique_ptr<Process> take_child();
    typed::Module parse_in_child(const ParseRequest& request);

    const Preludes preludes_;
    const std::optional<Strings> server_;
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const typed::Module>> modules_;
    // Each thread that parses takes a child, so a check of typed code never waits for a longer parse.
    std::vector<std::unique_ptr<Process>> idle_children_;
};

}  // namespace cleave
