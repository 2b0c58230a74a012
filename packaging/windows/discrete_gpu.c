// This file asks for the discrete GPU. On a laptop with two GPUs, NVIDIA's and AMD's drivers run OpenGL on
// the discrete one only if the program exports these symbols.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) unsigned long AmdPowerXpressRequestHighPerformance = 1;
