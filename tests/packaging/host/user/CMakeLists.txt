# Uses the host as it is installed.
cmake_minimum_required(VERSION 3.22)
project(user CXX)

find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(host CONFIG REQUIRED)
add_executable(app ../app.cpp)
target_link_libraries(app PRIVATE compiler_static SPIRV-Tools)
