# Compiler settings for every target of the project.

if(PROJECT_IS_TOP_LEVEL)
  find_program(SPUR_CCACHE ccache)
  if(SPUR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this, ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_INODECACHE=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SPUR_CCACHE})
  endif()
endif()

# Constant folding must give the same bits on every host, so a*b+c is never fused.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes the unused inline storage of every Vec for a read of uninitialized memory.
  add_compile_options(-Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
if(MINGW)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
if(SPUR_WERROR)
  add_compile_options(-Werror)
endif()
if(SPUR_CHECKED)
  add_compile_definitions(SPUR_CHECKED)
endif()

# Parsing these takes as long as all the rest of compiling a typical file.
set(SPUR_COMMON_HEADERS <algorithm> <array> <bit> <chrono> <functional> <map> <memory> <optional>
    <span> <string> <variant> <vector> <fmt/core.h>)

include(CMakeDependentOption)
cmake_dependent_option(SPUR_PGO "Optimize the core by a training run" ${PROJECT_IS_TOP_LEVEL}
  "CMAKE_CXX_COMPILER_ID STREQUAL GNU;CMAKE_BUILD_TYPE STREQUAL Release;LINUX;NOT CMAKE_CROSSCOMPILING"
  OFF)
