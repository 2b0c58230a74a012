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
