# The two programs that packaging/bundle/build packs. They are built only on request, from the usual objects.
add_executable(bundle_launcher EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/launcher.c)
target_link_libraries(bundle_launcher PRIVATE ${CMAKE_DL_LIBS})

add_library(bundle_program MODULE EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/main.cpp)
target_link_libraries(bundle_program PRIVATE cli)
target_link_options(bundle_program PRIVATE LINKER:--no-undefined
                                           LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)

set_target_properties(bundle_launcher bundle_program PROPERTIES
                      OUTPUT_NAME cleave
                      SKIP_BUILD_RPATH ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bundle
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bundle)
set_target_properties(bundle_program PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
