add_executable(filter_array filter_array.cpp)
target_link_libraries(filter_array PRIVATE cleave::engine)
