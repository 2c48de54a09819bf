# An installed package is used if there is one; otherwise a pinned release is downloaded.
include(FetchContent)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

# Only the headers of {fmt} are used: src/support/fmt.cpp compiles the rest into the library.
# Version 12 is left out, since its <fmt/core.h> may not declare fmt::format.
add_library(spur_fmt INTERFACE)
find_package(fmt 9...<12 QUIET)
if(fmt_FOUND)
  target_include_directories(spur_fmt SYSTEM INTERFACE
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  FetchContent_Declare(spur_fmt
    URL https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(spur_fmt)
  target_include_directories(spur_fmt SYSTEM INTERFACE ${spur_fmt_SOURCE_DIR}/include)
endif()

if(SPUR_BUILD_PROGRAM)
  FetchContent_Declare(CLI11
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
    FIND_PACKAGE_ARGS 2.1)
  FetchContent_Declare(nlohmann_json
    URL https://github.com/nlohmann/json/releases/download/v3.11.2/json.tar.xz
    FIND_PACKAGE_ARGS 3.11)
  FetchContent_MakeAvailable(CLI11 nlohmann_json)
endif()

# Only the JSON grammar is needed. The package's version file does not carry the SDK version, so
# a grammar that first shipped with 1.4.350 identifies a release that is new enough.
find_path(SPUR_GRAMMAR_DIR extinst.nonsemantic.shader.debuginfo.grammar.json
  HINTS ${PROJECT_SOURCE_DIR}/.deps/conda/include
  PATH_SUFFIXES spirv/unified1
  DOC "The folder of SPIRV-Headers (1.4.350 or newer) that holds the JSON grammar")
if(NOT SPUR_GRAMMAR_DIR)
  FetchContent_Declare(spirv_headers
    URL https://github.com/KhronosGroup/SPIRV-Headers/archive/refs/tags/vulkan-sdk-1.4.350.0.tar.gz
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(spirv_headers)
  set(SPUR_GRAMMAR_DIR ${spirv_headers_SOURCE_DIR}/include/spirv/unified1)
endif()
