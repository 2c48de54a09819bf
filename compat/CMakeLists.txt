# build/compat is laid out like an installation of SPIRV-Tools.
set(prefix ${PROJECT_BINARY_DIR}/compat)
file(MAKE_DIRECTORY ${prefix}/bin ${prefix}/include ${prefix}/lib)
file(GLOB headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/spirv-tools/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${prefix}/${header} COPYONLY)
endforeach()

# Each library takes the part of Spur that it needs, and shows none of it.
function(spur_compat_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} SHARED ${sources})
  target_include_directories(${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name}
    PUBLIC SPIRV_TOOLS_SHAREDLIB
    PRIVATE SPIRV_TOOLS_IMPLEMENTATION)
  target_link_libraries(${name} PRIVATE spur_internal)
  target_precompile_headers(${name} REUSE_FROM spur_objects)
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
target_link_libraries(SPIRV-Tools-link PUBLIC SPIRV-Tools INTERFACE SPIRV-Tools-opt)

# SPIRV-Tools has its core library under a second name.
add_library(SPIRV-Tools-shared INTERFACE)
target_link_libraries(SPIRV-Tools-shared INTERFACE SPIRV-Tools)
if(NOT WIN32)
  set(second_name ${prefix}/lib/libSPIRV-Tools-shared${CMAKE_SHARED_LIBRARY_SUFFIX})
  file(CREATE_LINK libSPIRV-Tools${CMAKE_SHARED_LIBRARY_SUFFIX} ${second_name} SYMBOLIC)
endif()

# The commands that SPIRV-Tools has too also answer to spirv-<name>.
if(SPUR_BUILD_PROGRAM)
  get_directory_property(tools DIRECTORY ../cli DEFINITION commands)
  list(TRANSFORM tools REPLACE "(.+)_command" "spirv-\\1")
  list(REMOVE_ITEM tools spirv-decode spirv-stats)
  list(TRANSFORM tools REPLACE ".+" "${prefix}/bin/\\0${CMAKE_EXECUTABLE_SUFFIX}"
       OUTPUT_VARIABLE programs)
  if(WIN32)
    # Links would need privileges.
    foreach(program IN LISTS programs)
      add_custom_command(OUTPUT ${program} DEPENDS spur_cli VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:spur_cli> ${program})
    endforeach()
    add_custom_target(spur_compat_programs ALL DEPENDS ${programs})
  else()
    file(CREATE_LINK ../../spur ${prefix}/bin/spur SYMBOLIC)
    foreach(program IN LISTS programs)
      file(CREATE_LINK spur ${program} SYMBOLIC)
    endforeach()
  endif()
endif()
