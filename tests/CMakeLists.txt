find_package(Catch2 REQUIRED)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC Catch2::Catch2)

# One test program a folder, from every source file in it.
function(cleave_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
    add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

cleave_tests(files media platform PkgConfig::stb)
target_compile_definitions(files_tests PRIVATE CLEAVE_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples")
# The samples are not part of the project. As a test of their own, ctest can show them as skipped.
add_test(NAME samples COMMAND files_tests [samples])
set_tests_properties(samples PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)

add_subdirectory(layer)
