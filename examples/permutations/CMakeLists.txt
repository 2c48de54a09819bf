# From GLSL with three switches to a program that holds every permutation.
cmake_minimum_required(VERSION 3.25)
project(permutations C)

find_package(spur REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

foreach(shader surface.vert surface.frag)
  add_custom_command(OUTPUT ${shader}.spv
    COMMAND "${GLSLANG}" --quiet -V "${CMAKE_CURRENT_SOURCE_DIR}/${shader}" -o ${shader}.spv
    DEPENDS ${shader}
    VERBATIM)
endforeach()
set(vertex "${CMAKE_CURRENT_BINARY_DIR}/surface.vert.spv")
set(fragment "${CMAKE_CURRENT_BINARY_DIR}/surface.frag.spv")
# The two targets below both read them, so they must not both make them.
add_custom_target(compiled DEPENDS "${vertex}" "${fragment}")

spur_optimize(surfaces "${fragment}" DEPENDS compiled
  SPECIALIZE LIT=false,true SHINY=false,true FOG=false,true
  FLAGS -O --strip-debug
  HEADER surfaces.h)

# For the commonest permutation, the two stages are optimized together.
spur_pipeline(foggy "${vertex}" "${fragment}" DEPENDS compiled
  SPECIALIZE LIT=true SHINY=false FOG=true
  FLAGS -O --strip-debug
  HEADER foggy.h HEADER_PREFIX foggy)

add_executable(permutations main.c)
target_link_libraries(permutations PRIVATE surfaces foggy)
