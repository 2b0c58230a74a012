#include "debugger/debugger.hpp"
