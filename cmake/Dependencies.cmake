# What the enclosing project has comes first, and then an installed package. With SPUR_DOWNLOAD, a
# pinned release is the last resort.
include(CheckCXXSourceCompiles)
include(FetchContent)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

# Sets `result` to the folder `include` of the archive. Nothing of it is built.
function(spur_download_headers result name url sha256)
  if(NOT SPUR_DOWNLOAD)
    message(FATAL_ERROR "Spur needs the headers of ${name}. Install them, or add their prefix to "
                        "CMAKE_PREFIX_PATH, or set SPUR_DOWNLOAD=ON to download ${url}")
  endif()
  string(TOLOWER spur_${name} content)
  FetchContent_Declare(${content} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(${content})
  set(${result} ${${content}_SOURCE_DIR}/include PARENT_SCOPE)
endfunction()

# The headers that Spur's own sources see. Whoever links Spur needs none of them.
add_library(spur_dependencies INTERFACE)

# src/support/fmt.cpp compiles the rest of {fmt} into the library. Version 12 is left out, since its
# <fmt/core.h> may not declare fmt::format.
if(NOT TARGET fmt::fmt)
  find_package(fmt 9...<12 QUIET)
endif()
if(TARGET fmt::fmt)
  set(folder $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  spur_download_headers(folder fmt https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
    5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
endif()
target_include_directories(spur_dependencies SYSTEM INTERFACE ${folder})

# libc++ reads floating-point numbers only from version 20 on.
check_cxx_source_compiles([[
  #include <charconv>
  int main(int, char** words) { double value; return *std::from_chars(*words, *words, value).ptr; }
  ]] SPUR_HAS_FLOAT_FROM_CHARS)
if(NOT SPUR_HAS_FLOAT_FROM_CHARS)
  find_path(SPUR_FAST_FLOAT_DIR fast_float/fast_float.h DOC "The folder that holds fast_float/")
  set(folder ${SPUR_FAST_FLOAT_DIR})
  if(NOT folder)
    spur_download_headers(folder fast_float
      https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.2.tar.gz
      e14a33089712b681d74d94e2a11362643bd7d769ae8f7e7caefe955f57f7eacd)
  endif()
  target_include_directories(spur_dependencies SYSTEM INTERFACE ${folder})
  target_compile_definitions(spur_dependencies INTERFACE SPUR_USE_FAST_FLOAT)
endif()

if(SPUR_BUILD_PROGRAM)
  if(NOT TARGET CLI11::CLI11)
    find_package(CLI11 2.1 QUIET)
  endif()
  if(NOT TARGET nlohmann_json::nlohmann_json)
    find_package(nlohmann_json 3.11 QUIET)
  endif()
  if(SPUR_DOWNLOAD OR (TARGET CLI11::CLI11 AND TARGET nlohmann_json::nlohmann_json))
    add_library(spur_program_dependencies INTERFACE)
    if(TARGET CLI11::CLI11)
      target_link_libraries(spur_program_dependencies INTERFACE CLI11::CLI11)
    else()
      spur_download_headers(folder CLI11
        https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
        26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
      target_include_directories(spur_program_dependencies SYSTEM INTERFACE ${folder})
    endif()
    if(TARGET nlohmann_json::nlohmann_json)
      target_link_libraries(spur_program_dependencies INTERFACE nlohmann_json::nlohmann_json)
    else()
      spur_download_headers(folder nlohmann_json
        https://github.com/nlohmann/json/releases/download/v3.11.2/json.tar.xz
        8c4b26bf4b422252e13f332bc5e388ec0ab5c3443d24399acb675e68278d341f)
      target_include_directories(spur_program_dependencies SYSTEM INTERFACE ${folder})
    endif()
  else()
    # Most hosts only link the libraries, and must not fail for want of the programs.
    message(WARNING "Spur's programs are left out: they need CLI11 2.1 and nlohmann-json 3.11. "
                    "Install both, or set SPUR_DOWNLOAD=ON or SPIRV_SKIP_EXECUTABLES=ON.")
    set(SPUR_BUILD_PROGRAM OFF)
    set(SPUR_BUILD_TESTS OFF)
  endif()
endif()

# Only the JSON grammar is needed. The package's version file does not carry the SDK version, so
# a grammar that first shipped with 1.4.350 identifies a release that is new enough.
set(places ${SPIRV-Headers_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/external/spirv-headers)
list(TRANSFORM places APPEND /include)
if(TARGET SPIRV-Headers::SPIRV-Headers)
  get_target_property(folders SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND places ${folders})
endif()
set(grammar extinst.nonsemantic.shader.debuginfo.grammar.json PATH_SUFFIXES spirv/unified1
  DOC "The folder of SPIRV-Headers (1.4.350 or newer) that holds the JSON grammar")
find_path(SPUR_GRAMMAR_DIR NAMES ${grammar} PATHS ${places} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_path(SPUR_GRAMMAR_DIR NAMES ${grammar} HINTS ${PROJECT_SOURCE_DIR}/.deps/conda/include)
if(NOT SPUR_GRAMMAR_DIR)
  spur_download_headers(folder SPIRV-Headers
    https://github.com/KhronosGroup/SPIRV-Headers/archive/refs/tags/vulkan-sdk-1.4.350.0.tar.gz
    9905d9341f20388adb852c77dd982f2c4d539fd68e6c1f1bcebf034715f2d1d5)
  set(SPUR_GRAMMAR_DIR ${folder}/spirv/unified1)
endif()
