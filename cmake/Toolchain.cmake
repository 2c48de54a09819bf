# Compiler settings for every target of the project.

if(PROJECT_IS_TOP_LEVEL)
  find_program(SPUR_CCACHE ccache)
  if(SPUR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without the sloppiness, ccache passes over every file that uses a precompiled header. With
    # CCACHE_DEPEND, a miss does not run the preprocessor twice.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1 CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SPUR_CCACHE})
  endif()
endif()

# These come after a host's own flags, and so overrule them. Failures travel as exceptions inside
# the library, and constant folding must give the same bits on every host.
if(MSVC)
  # Warning 5030 is about the attributes that only GCC and clang know.
  set(required /EHsc /GR /fp:precise /permissive- /Zc:__cplusplus /utf-8 /bigobj /wd5030)
  set(warnings /W2)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  set(required -fexceptions -frtti -ffp-contract=off)
  if(NOT PROJECT_IS_TOP_LEVEL)
    list(PREPEND required -fno-fast-math)
  endif()
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes the unused inline storage of every Vec for a read of uninitialized memory.
  list(APPEND warnings -Wno-maybe-uninitialized)
endif()
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_LIBRARY_ARCHITECTURE MATCHES "^x86_64-linux")
  # It would clear a kilobyte with `rep stos`, which takes several times as long as memset().
  list(APPEND required -mstringop-strategy=libcall)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_LIBRARY_ARCHITECTURE MATCHES "^x86_64-linux")
  # Intel's cores from Skylake to Comet Lake do not cache a jump that touches such a boundary.
  list(APPEND required $<$<NOT:$<CONFIG:Debug>>:-Wa$<COMMA>-mbranches-within-32B-boundaries>)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
if(SPUR_WERROR)
  list(APPEND warnings $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # A host's warnings, and its -Werror, are meant for its own code.
  set(warnings -w)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${required};${warnings}>")
if(MINGW)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
if(SPUR_BUILD_COMPAT)
  # By this name DXC passes the definitions on which it and the library must agree.
  add_definitions(${SPIRV_TOOLS_EXTRA_DEFINITIONS})
endif()
if(SPUR_CHECKED)
  add_compile_definitions(SPUR_CHECKED)
endif()

# Parsing these takes as long as all the rest of compiling a typical file.
set(SPUR_COMMON_HEADERS <algorithm> <array> <bit> <chrono> <cmath> <functional> <map> <memory>
    <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)

include(CMakeDependentOption)
cmake_dependent_option(SPUR_PGO "Optimize the core by a training run" ${PROJECT_IS_TOP_LEVEL}
  "CMAKE_CXX_COMPILER_ID STREQUAL GNU;CMAKE_BUILD_TYPE STREQUAL Release;LINUX;NOT CMAKE_CROSSCOMPILING"
  OFF)
