# The layer takes only headers from the OpenCL loader: it calls down through the table it is given.
file(GLOB layer_sources CONFIGURE_DEPENDS *.cpp)
add_library(sharing_layer MODULE ${layer_sources})
target_include_directories(sharing_layer SYSTEM PRIVATE ${OPENCL_HEADERS})
target_compile_definitions(sharing_layer PRIVATE CL_TARGET_OPENCL_VERSION=300 GL_GLEXT_PROTOTYPES
                                                 LAYER_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sharing_layer PRIVATE fmt::fmt opengl ${CMAKE_DL_LIBS})
# nodelete: GLAD's pointers lead into the layer even after the loader has closed it.
target_link_options(sharing_layer PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(sharing_layer PROPERTIES CXX_VISIBILITY_PRESET hidden)

file(GLOB client_sources CONFIGURE_DEPENDS client/*.cpp)
add_executable(layer_client ${client_sources})
target_compile_definitions(layer_client PRIVATE CLIENT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/client")
target_link_libraries(layer_client PRIVATE opencl glad glfw opengl fmt::fmt Threads::Threads)
target_link_options(layer_client PRIVATE LINKER:--export-dynamic-symbol=glad_gl*)
