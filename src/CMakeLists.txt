set(generated ${PROJECT_BINARY_DIR}/generated)
set(tables ${generated}/grammar/enums.hpp ${generated}/grammar/tables.inc
           ${generated}/grammar/classes.inc)
file(GLOB generator ${PROJECT_SOURCE_DIR}/tools/grammar/*.py)
add_custom_command(OUTPUT ${tables}
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/grammar/generate.py
          ${SPUR_GRAMMAR_DIR} ${generated}/grammar
  DEPENDS ${generator} ${SPUR_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the grammar tables"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(spur STATIC ${sources} ${tables})
target_compile_features(spur PUBLIC cxx_std_20)
set_source_files_properties(support/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SPUR_VERSION="${PROJECT_VERSION}")
set_source_files_properties(support/fmt.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(spur PRIVATE ${SPUR_COMMON_HEADERS}
  <analysis/cfg.hpp> <binary/view.hpp> <ir/builder.hpp> <ir/side_table.hpp> <support/failure.hpp>)
target_include_directories(spur
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
target_link_libraries(spur PRIVATE $<BUILD_INTERFACE:spur_fmt> Threads::Threads)

# The static library is built either way, since the program uses more than the shared one exports.
if(BUILD_SHARED_LIBS)
  add_library(spur_shared SHARED $<TARGET_OBJECTS:spur>)
  add_library(spur::spur ALIAS spur_shared)
  target_compile_features(spur_shared PUBLIC cxx_std_20)
  target_include_directories(spur_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(spur_shared PRIVATE Threads::Threads)
  # Before 1.0, each minor release may change the binary interface.
  set_target_properties(spur_shared PROPERTIES
    OUTPUT_NAME spur
    EXPORT_NAME spur
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(LINUX)
    target_link_options(spur_shared PRIVATE
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
else()
  add_library(spur::spur ALIAS spur)
endif()

# For the program and the tests, which also see the headers under src/.
add_library(spur_internal INTERFACE)
target_include_directories(spur_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
target_link_libraries(spur_internal INTERFACE spur spur_fmt)
