cmake_minimum_required(VERSION 3.25)
project(spur VERSION 0.1.0 DESCRIPTION "A fast SPIR-V toolchain" LANGUAGES CXX)

option(SPUR_BUILD_TESTS "Build the tests" OFF)
option(SPUR_CHECKED "Check assertions, and verify the IR after every pass" OFF)
option(SPUR_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
add_subdirectory(compat)
add_subdirectory(cli)

if(SPUR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
