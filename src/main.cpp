#include "cli/program.hpp"

int main(int argc, char** argv) {
    return cleave::run_program({argv + 1, argv + argc});
}
