# This folder is the only one that sees Clang. It is a library of its own because Clang's headers take long to
# compile, and must be compiled as Clang's libraries were: with neither assertions nor sanitizers.
file(GLOB clang_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(clang_front_end STATIC ${clang_sources})
target_include_directories(clang_front_end PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(clang_front_end PRIVATE NDEBUG)
target_compile_options(clang_front_end PRIVATE -O1 -g0 -fno-sanitize=all -Wno-nonnull)
target_link_libraries(clang_front_end PRIVATE language clang)
