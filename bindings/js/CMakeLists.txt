# Compiles the library and its entry for JavaScript to WebAssembly. `make npm` runs this.
cmake_minimum_required(VERSION 3.25)
project(spur_js LANGUAGES CXX)

if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "Configure this folder through Emscripten's emcmake")
endif()
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

# Only headers are used, so those of the host's packages serve, though their CMake files do not.
set(SPUR_HEADERS_DIR ${root}/.deps/headers/include
  CACHE PATH "A folder that holds fmt/, nlohmann/ and fast_float/, and no system headers")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE BOTH)
set(SPUR_FAST_FLOAT_DIR ${SPUR_HEADERS_DIR})
add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE ${SPUR_HEADERS_DIR})

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-fwasm-exceptions -msimd128)

set(SPUR_BUILD_COMPAT OFF)
set(SPUR_BUILD_PROGRAM OFF)
set(SPUR_DOWNLOAD OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_subdirectory(${root} spur EXCLUDE_FROM_ALL)
# Nothing here is loaded as a shared library.
set_target_properties(spur_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_executable(spur_wasm ${sources})
target_link_libraries(spur_wasm PRIVATE spur_internal)
target_compile_options(spur_wasm PRIVATE -Os -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${SPUR_WERROR}>:-Werror>)
set_target_properties(spur_wasm PROPERTIES OUTPUT_NAME spur)
target_link_options(spur_wasm PRIVATE
  -fwasm-exceptions -lembind
  # A higher level would need a newer wasm-opt than conda-forge's Emscripten has.
  -O1 -sASSERTIONS=0 LINKER:--strip-debug,--compress-relocations
  # With no code for Node and no eval(), it suits every bundler and a strict content policy.
  -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sINCOMING_MODULE_JS_API=instantiateWasm
  # As much stack as Linux gives. Since it comes first, an overflow traps.
  -sSTACK_SIZE=8MB LINKER:--stack-first -sALLOW_MEMORY_GROWTH)
