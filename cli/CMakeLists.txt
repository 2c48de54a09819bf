file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spur_cli ${sources})
add_executable(spur::program ALIAS spur_cli)
target_link_libraries(spur_cli PRIVATE spur_internal CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(spur_cli PROPERTIES
  OUTPUT_NAME spur
  EXPORT_NAME program
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# All that takes time is in the library.
target_compile_options(spur_cli PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:-O1>)
target_precompile_headers(spur_cli PRIVATE ${SPUR_COMMON_HEADERS} <filesystem>)
# Loading shared libraries takes longer than optimizing a typical shader.
include(CheckLinkerFlag)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")  # Some link statically, and then crash.
  check_linker_flag(CXX -static SPUR_CAN_LINK_STATICALLY)
endif()
option(SPUR_STATIC_PROGRAM "Link the program statically" ${SPUR_CAN_LINK_STATICALLY})
if(SPUR_STATIC_PROGRAM)
  target_link_options(spur_cli PRIVATE -static LINKER:--gc-sections)
endif()

if(WIN32)
  enable_language(RC)
  target_sources(spur_cli PRIVATE windows/spur.rc)
  # As much as Linux gives, for which the limits on nesting are set.
  target_link_options(spur_cli PRIVATE LINKER:--stack,8388608)
endif()

# Each <name>_command.cpp is a command.
file(GLOB commands RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_command.cpp)
list(TRANSFORM commands REPLACE ".cpp$" "")
list(JOIN commands ", " declared)
list(JOIN commands ", &" listed)
configure_file(command_list.hpp.in command_list.hpp @ONLY)
target_include_directories(spur_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
