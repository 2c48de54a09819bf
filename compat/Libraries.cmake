# Makes the libraries of SPIRV-Tools, and lists them in `libraries`. None has a dependency on another
# target of Spur in its interface, so a host can put them in an export set of its own.
set(libraries "")

# Sets `result` to the target that compiles a folder. Only for Windows does a shared library need
# other objects.
function(spur_compat_part result folder type)
  set(target spur_compat_${folder})
  if(WIN32)
    string(APPEND target _${type})
  endif()
  set(${result} ${target} PARENT_SCOPE)
  if(TARGET ${target})
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${target} ${SPUR_PART_KIND} ${sources})
  spur_unify_folders(${target} ${sources})
  target_include_directories(${target} PRIVATE . include)
  target_compile_definitions(${target} PRIVATE SPIRV_TOOLS_IMPLEMENTATION)
  if(type STREQUAL SHARED OR NOT WIN32)
    target_compile_definitions(${target} PRIVATE SPIRV_TOOLS_SHAREDLIB)
  endif()
  target_link_libraries(${target} PRIVATE spur_internal)
  # With MSVC, the header's object would have to go into every library.
  if(NOT MSVC)
    target_precompile_headers(${target} REUSE_FROM spur_objects)
  endif()
endfunction()

# spur_compat_library(<name> <folder> <STATIC or SHARED> [<library that it needs>...])
#
# The static core holds all of Spur. A shared library takes the part that it needs, and shows none.
function(spur_compat_library name folder type)
  spur_compat_part(parts ${folder} ${type})
  add_library(${name} ${type} $<TARGET_OBJECTS:${parts}>)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${name} PUBLIC ${ARGN})
  set(libraries ${libraries} ${name} PARENT_SCOPE)
  if(type STREQUAL SHARED)
    target_compile_definitions(${name} INTERFACE SPIRV_TOOLS_SHAREDLIB)
    target_link_libraries(${name} PRIVATE spur)
    set_target_properties(${name} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
    if(LINUX)
      target_link_options(${name} PRIVATE
        $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:LINKER:--no-undefined>
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endif()
  elseif(folder STREQUAL core)
    get_directory_property(spur_objects DIRECTORY ../src DEFINITION objects)
    target_sources(${name} PRIVATE ${spur_objects})
    add_dependencies(${name} spur)
    list(APPEND parts spur_objects)
  endif()
  # For a host that looks for the objects; see SPUR_PART_KIND.
  if(type STREQUAL STATIC AND SPUR_PART_KIND STREQUAL STATIC)
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${parts})
  endif()
endfunction()

get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
spur_compat_library(SPIRV-Tools-static core STATIC)
if(can_share)
  spur_compat_library(SPIRV-Tools-shared core SHARED)
endif()

if(can_share AND NOT SPIRV_TOOLS_BUILD_STATIC AND (BUILD_SHARED_LIBS OR PROJECT_IS_TOP_LEVEL))
  spur_compat_library(SPIRV-Tools core SHARED)
  spur_compat_library(SPIRV-Tools-opt opt SHARED SPIRV-Tools)
  spur_compat_library(SPIRV-Tools-link link SHARED SPIRV-Tools)
  target_link_libraries(SPIRV-Tools-link INTERFACE SPIRV-Tools-opt)

  spur_compat_library(SPIRV-Tools-opt-static opt STATIC SPIRV-Tools-static)
  spur_compat_library(SPIRV-Tools-link-static link STATIC SPIRV-Tools-opt-static)
  # With MSVC, a shared library's import library has that name.
  if(NOT MSVC)
    foreach(name IN ITEMS SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
      set_target_properties(${name}-static PROPERTIES OUTPUT_NAME ${name})
    endforeach()
  endif()
else()
  # A second archive, since hosts set properties on it and read its file, which no alias allows.
  spur_compat_library(SPIRV-Tools core STATIC)
  spur_compat_library(SPIRV-Tools-opt opt STATIC SPIRV-Tools-static)
  spur_compat_library(SPIRV-Tools-link link STATIC SPIRV-Tools-opt)
endif()
