# A project that uses Spur: from the repository at GIT_URL if that is set, or else as installed.
cmake_minimum_required(VERSION 3.25)
project(native CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spur GIT_REPOSITORY "${GIT_URL}" GIT_TAG ${GIT_COMMIT})
  FetchContent_MakeAvailable(spur)
else()
  find_package(spur 0.1 REQUIRED)
endif()

add_executable(native main.cpp)
target_link_libraries(native PRIVATE spur::spur)

if(TARGET spur::program)
  # Four shaders of one name: outside the project, in two of its folders, and generated.
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated/shader.spv")
  add_custom_command(OUTPUT "${generated}"
    COMMAND spur::program as "${CMAKE_CURRENT_SOURCE_DIR}/../shader.spvasm" -o "${generated}"
    VERBATIM)
  spur_optimize(shaders ../shader.spvasm "first pass/shader.spvasm" "second pass/shader.spvasm"
                "${generated}")

  spur_optimize(promoted ../shader.spvasm FLAGS --ssa-rewrite
                OUTPUT_DIRECTORY "only promoted" OUTPUT_VARIABLE results)
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/results.txt" "${results}")

  # A next stage that a flag names, and one that a configuration file names.
  set(next "${CMAKE_CURRENT_SOURCE_DIR}/next.spvasm")
  file(CONFIGURE OUTPUT flags.txt CONTENT "# --next-stage=absent\n--next-stage \"${next}\"\n")
  spur_optimize(paired first.spvasm FLAGS "--next-stage=${next}" -O)
  spur_optimize(configured first.spvasm FLAGS -Oconfig flags.txt)
endif()
