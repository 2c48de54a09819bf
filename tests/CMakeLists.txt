include(${PROJECT_SOURCE_DIR}/cmake/TestDependencies.cmake)

function(spur_list_areas result folder)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*/*)
  list(TRANSFORM files REPLACE "/.*" "")
  list(REMOVE_DUPLICATES files)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Each folder of unit/ is one GoogleTest program, <area>_tests.
spur_list_areas(unit_areas unit)
foreach(area IN LISTS unit_areas)
  file(GLOB sources CONFIGURE_DEPENDS unit/${area}/*.cpp)
  add_executable(${area}_tests ${sources})
  spur_unify_folders(${area}_tests ${sources})
  target_include_directories(${area}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${area}_tests PRIVATE spur_internal GTest::gtest_main rapidcheck)
  # Optimizing a test takes longer than running it.
  target_compile_options(${area}_tests PRIVATE -O0)
  if(first_program)
    target_precompile_headers(${area}_tests REUSE_FROM ${first_program})
  else()
    set(first_program ${area}_tests)
    target_precompile_headers(${area}_tests PRIVATE ${SPUR_COMMON_HEADERS} <gtest/gtest.h>)
  endif()
  add_test(NAME unit.${area} COMMAND ${area}_tests --gtest_brief=1)
  set_tests_properties(unit.${area} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()

# Each folder of files/ is one test; run_files.py describes the directives.
spur_list_areas(file_areas files)
foreach(area IN LISTS file_areas)
  add_test(NAME files.${area}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_files.py
            --build ${PROJECT_BINARY_DIR} --filecheck ${SPUR_FILECHECK}
            ${CMAKE_CURRENT_SOURCE_DIR}/files/${area})
endforeach()

add_test(NAME docs.passes
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/docs/pass_reference.py --check
          ${PROJECT_BINARY_DIR}/spur)

# A folder with a CMakeLists.txt declares its own tests.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

target_link_libraries(compat_tests PRIVATE SPIRV-Tools-opt SPIRV-Tools-link)
target_compile_definitions(threads_tests PRIVATE
  SPUR_SAMPLE_MODULE="${PROJECT_SOURCE_DIR}/tools/training/modules/lighting.frag.spvasm")
target_compile_definitions(validate_tests PRIVATE
  SPUR_RULES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/rules")
