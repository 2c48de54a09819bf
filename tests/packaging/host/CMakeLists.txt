# A compiler that has SPIRV-Tools in the folder TOOLS_DIR, and uses it as glslang, shaderc and DXC
# do. It sets none of Spur's options.
cmake_minimum_required(VERSION 3.22)
project(host CXX)

set(CMAKE_CXX_STANDARD 11)
add_compile_options(-fno-exceptions -fno-rtti -ffast-math)
set(SPIRV-Headers_SOURCE_DIR "${HEADERS_DIR}")
set(SPIRV_SKIP_TESTS ON CACHE BOOL "")
add_subdirectory("${TOOLS_DIR}" spirv-tools)

set(libraries SPIRV-Tools SPIRV-Tools-static SPIRV-Tools-shared SPIRV-Tools-opt SPIRV-Tools-link)
set_target_properties(${libraries} PROPERTIES FOLDER "External dependencies")
file(STRINGS "${spirv-tools_SOURCE_DIR}/CHANGES" version REGEX "^v[0-9]+\\.[0-9]+ [0-9-]+$")
string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version}")
if(NOT version OR NOT IS_DIRECTORY "${spirv-tools_BINARY_DIR}")
  message(FATAL_ERROR "spirv-tools_SOURCE_DIR or spirv-tools_BINARY_DIR is wrong")
endif()

# Shared, which needs position-independent code, and static, which needs the targets exported.
add_library(compiler SHARED compiler.cpp)
add_library(compiler_static STATIC compiler.cpp)
foreach(target IN ITEMS compiler compiler_static)
  target_link_libraries(${target} PRIVATE SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
  target_compile_definitions(${target} PRIVATE TOOLS_VERSION="${version}")
endforeach()

add_executable(app app.cpp)
target_include_directories(app PRIVATE "${spirv-tools_SOURCE_DIR}/include")
target_link_libraries(app PRIVATE compiler)

# One archive with the objects of every static library that it needs, at whatever depth.
add_library(merged STATIC)
set(pending compiler_static)
set(seen "")
while(pending)
  list(POP_FRONT pending library)
  set(type "")
  if(TARGET ${library} AND NOT library IN_LIST seen)
    get_target_property(type ${library} TYPE)
  endif()
  if(type STREQUAL STATIC_LIBRARY)
    list(APPEND seen ${library})
    target_sources(merged PRIVATE $<TARGET_OBJECTS:${library}>)
    get_property(needed TARGET ${library} PROPERTY LINK_LIBRARIES)
    list(APPEND pending ${needed})
  endif()
endwhile()
add_executable(merged_app app.cpp)
target_include_directories(merged_app PRIVATE "${spirv-tools_SOURCE_DIR}/include")
target_link_libraries(merged_app PRIVATE merged)

set(exported compiler_static)
if(SKIP_SPIRV_TOOLS_INSTALL)
  list(APPEND exported ${libraries})
endif()
install(TARGETS ${exported} EXPORT host)
install(EXPORT host FILE hostConfig.cmake DESTINATION share/host)
export(EXPORT host FILE hostTargets.cmake)

if(TARGET spirv-opt)
  add_custom_target(shader ALL
    COMMAND spirv-as "${CMAKE_CURRENT_SOURCE_DIR}/../shader.spvasm" -o shader.spv
    COMMAND spirv-opt -O shader.spv -o optimized.spv
    VERBATIM)
  spur_optimize(shaders ../shader.spvasm)
endif()
