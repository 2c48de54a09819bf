# What the Rust crate links. build.rs configures this.
cmake_minimum_required(VERSION 3.25)
project(spur_rust LANGUAGES CXX)

option(BUILD_LIBRARY "Build libspur.a as well as the shim" ON)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

add_library(spur_rust_shim STATIC shim.cpp)
target_compile_features(spur_rust_shim PRIVATE cxx_std_20)
target_include_directories(spur_rust_shim PRIVATE ${root}/include)
set_target_properties(spur_rust_shim PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(BUILD_LIBRARY)
  set(SPUR_BUILD_PROGRAM OFF)
  set(SPUR_BUILD_COMPAT OFF)
  add_subdirectory(${root} spur EXCLUDE_FROM_ALL)
  set_target_properties(spur PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/library
    EXCLUDE_FROM_ALL OFF)
endif()
