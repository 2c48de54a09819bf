file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spur_commands OBJECT ${sources})
target_link_libraries(spur_commands PRIVATE spur_internal spur_program_dependencies)
target_precompile_headers(spur_commands PRIVATE ${SPUR_COMMON_HEADERS} <filesystem>)
if(NOT MSVC)
  # All that takes time is in the library.
  target_compile_options(spur_commands PRIVATE
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)
endif()
if(WIN32)
  enable_language(RC)
  target_sources(spur_commands PRIVATE windows/spur.rc)
endif()

# Each <name>_command.cpp is a command.
file(GLOB commands RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_command.cpp)
list(TRANSFORM commands REPLACE ".cpp$" "")
list(JOIN commands ", " declared)
list(JOIN commands ", &" listed)
configure_file(command_list.hpp.in command_list.hpp @ONLY)
target_include_directories(spur_commands PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

# The commands give their parts the same names.
list(FILTER sources EXCLUDE REGEX "_command[.]cpp$")
spur_unify_folders(spur_commands ${sources})

# Loading shared libraries takes longer than optimizing a typical shader. But some sanitizers link
# statically and then crash, and a host has more ways to turn them on than can be checked.
if(PROJECT_IS_TOP_LEVEL AND NOT MSVC AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static SPUR_CAN_LINK_STATICALLY)
endif()
option(SPUR_STATIC_PROGRAM "Link the program statically" ${SPUR_CAN_LINK_STATICALLY})

# The program does what its file's name says.
function(spur_add_program target)
  add_executable(${target} $<TARGET_OBJECTS:spur_commands>)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE spur)
  if(SPUR_STATIC_PROGRAM)
    target_link_options(${target} PRIVATE -static LINKER:--gc-sections)
  endif()
  # As much stack as Linux gives, for which the limits on nesting are set.
  if(MSVC)
    target_link_options(${target} PRIVATE /STACK:8388608 /MANIFEST:NO)
  elseif(WIN32)
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()

spur_add_program(spur_cli)
add_executable(spur::program ALIAS spur_cli)
set_target_properties(spur_cli PROPERTIES
  OUTPUT_NAME spur
  EXPORT_NAME program
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
