# Puts kernels, shaders, assets and fonts in the program, by having the assembler include each file.
file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*)
set(embedded_list "")
set(embedded_count 0)

macro(embed name path)
    string(APPEND embedded_list "EMBED(${embedded_count}, \"${name}\", \"${path}\")\n")
    math(EXPR embedded_count "${embedded_count} + 1")
    set_property(SOURCE embedded/embedded.cpp APPEND PROPERTY OBJECT_DEPENDS ${path})
endmacro()

foreach(path IN LISTS embedded_files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
    embed(${name} ${path})
endforeach()
embed(clang/opencl-c-base.h ${CLANG_OPENCL_HEADER})
embed(fonts/sans ${SANS_FONT})
embed(fonts/bold ${BOLD_FONT})
embed(fonts/mono ${MONO_FONT})

file(CONFIGURE OUTPUT generated/embedded_files.inc CONTENT "${embedded_list}")
target_include_directories(embedded PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# A compiler cache cannot see what the assembler reads, and a unity build would drop OBJECT_DEPENDS.
set_target_properties(embedded PROPERTIES CXX_COMPILER_LAUNCHER "" UNITY_BUILD OFF)
