# Spur's options. Where a project that was written for SPIRV-Tools sets one of that project's, it
# gives the default, so that Spur can take over its folder.
include(FetchContent)

# A project that fetches Spur by name, or has SPIRV-Tools as well, wants only Spur's own targets.
FetchContent_GetProperties(spur POPULATED is_fetched_by_name)
set(stands_in OFF)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT is_fetched_by_name AND NOT TARGET SPIRV-Tools)
  set(stands_in ON)
endif()

# spur_option(<name> <help> <condition for being on by default>...)
function(spur_option name help)
  set(default OFF)
  if(${ARGN})
    set(default ON)
  endif()
  option(${name} "${help}" ${default})
endfunction()

spur_option(SPUR_BUILD_COMPAT "Build the stand-ins for SPIRV-Tools"
  PROJECT_IS_TOP_LEVEL OR stands_in)
spur_option(SPUR_DOWNLOAD "Download the dependencies that are not installed"
  PROJECT_IS_TOP_LEVEL OR NOT SPUR_BUILD_COMPAT)
spur_option(SPUR_INSTALL "Add the rules for installing" PROJECT_IS_TOP_LEVEL)
option(SPUR_BUILD_PROGRAM "Build the spur program" ON)
option(SPUR_BUILD_TESTS "Build the tests" OFF)
option(SPUR_CHECKED "Verify the IR after every pass, and give the places of failed assertions" OFF)
# MinGW's linker is much slower on large objects.
spur_option(SPUR_UNITY "Compile each folder of sources as one file" NOT MINGW)
option(SPUR_WERROR "Treat warnings as errors" OFF)

if(SPUR_BUILD_COMPAT)
  option(SPIRV_SKIP_EXECUTABLES "Build no program" OFF)
  option(SPIRV_SKIP_TESTS "Build no tests, whatever SPUR_BUILD_TESTS says" OFF)
  option(SPIRV_WERROR "Treat warnings as errors" OFF)
  option(SKIP_SPIRV_TOOLS_INSTALL "Add no rules for installing the stand-ins" OFF)
  spur_option(SPIRV_TOOLS_BUILD_STATIC "Make SPIRV-Tools, -opt and -link static libraries"
    NOT PROJECT_IS_TOP_LEVEL)
  if(SPIRV_SKIP_EXECUTABLES)
    set(SPUR_BUILD_PROGRAM OFF)
  endif()
  if(SPIRV_SKIP_EXECUTABLES OR SPIRV_SKIP_TESTS)
    set(SPUR_BUILD_TESTS OFF)
  endif()
  if(SPIRV_WERROR)
    set(SPUR_WERROR ON)
  endif()
endif()

if(SPUR_BUILD_TESTS AND NOT (SPUR_BUILD_PROGRAM AND SPUR_BUILD_COMPAT))
  message(FATAL_ERROR "SPUR_BUILD_TESTS needs SPUR_BUILD_PROGRAM and SPUR_BUILD_COMPAT")
endif()
