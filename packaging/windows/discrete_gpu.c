// On a laptop with two GPUs, NVIDIA's and AMD's drivers give OpenGL the discrete one only if the program
// exports these.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) unsigned long AmdPowerXpressRequestHighPerformance = 1;
