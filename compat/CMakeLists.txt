# build/compat is laid out like an installation of SPIRV-Tools.
set(prefix ${PROJECT_BINARY_DIR}/compat)
file(MAKE_DIRECTORY ${prefix}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/spirv-tools ${prefix}/include/spirv-tools
     SYMBOLIC)

# Each library takes the part of Spur that it needs, and shows none of it.
function(spur_compat_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} SHARED ${sources})
  target_include_directories(${name} PUBLIC include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name}
    PUBLIC SPIRV_TOOLS_SHAREDLIB
    PRIVATE SPIRV_TOOLS_IMPLEMENTATION)
  target_link_libraries(${name} PRIVATE spur_internal)
  target_precompile_headers(${name} REUSE_FROM spur)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${prefix}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${prefix}/lib
    RUNTIME_OUTPUT_DIRECTORY ${prefix}/bin
    BUILD_RPATH_USE_ORIGIN ON)
  if(LINUX)
    target_link_options(${name} PRIVATE LINKER:--no-undefined
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
endfunction()

spur_compat_library(SPIRV-Tools core)
spur_compat_library(SPIRV-Tools-opt opt)
target_link_libraries(SPIRV-Tools-opt PUBLIC SPIRV-Tools)
spur_compat_library(SPIRV-Tools-link link)
target_link_libraries(SPIRV-Tools-link PUBLIC SPIRV-Tools)
