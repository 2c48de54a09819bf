# A project that was written for SPIRV-Tools.
cmake_minimum_required(VERSION 3.25)
project(compat CXX)

foreach(package IN ITEMS SPIRV-Tools-opt SPIRV-Tools-link SPIRV-Tools SPIRV-Tools-tools)
  find_package(${package} CONFIG REQUIRED)
endforeach()

add_executable(compat main.cpp)
set_target_properties(compat PROPERTIES CXX_STANDARD 11)
target_link_libraries(compat PRIVATE ${SPIRV-Tools-opt_LIBRARIES} SPIRV-Tools-link SPIRV-Tools-shared)

add_executable(compat_static main.cpp)
target_link_libraries(compat_static PRIVATE SPIRV-Tools-link-static SPIRV-Tools-static)

add_custom_target(shader ALL
  COMMAND spirv-as "${CMAKE_CURRENT_SOURCE_DIR}/../shader.spvasm" -o shader.spv
  COMMAND spirv-opt -O shader.spv -o optimized.spv
  VERBATIM)
