file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/libfuzzer.cpp$")
add_library(fuzz_targets STATIC ${sources})
spur_unify_folders(fuzz_targets ${sources})
target_link_libraries(fuzz_targets PUBLIC spur_internal)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets)
target_compile_definitions(fuzz_tests PRIVATE
  SPUR_SAMPLE_MODULES="${PROJECT_SOURCE_DIR}/tools/training/modules")

add_test(NAME fuzz.generated
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generated.py
          --build ${PROJECT_BINARY_DIR} --programs $<IF:$<BOOL:${SPUR_CHECKED}>,4,200>)

# Only the `fuzz` preset can build this.
add_executable(spur_fuzz EXCLUDE_FROM_ALL libfuzzer.cpp)
target_link_libraries(spur_fuzz PRIVATE fuzz_targets)
target_link_options(spur_fuzz PRIVATE -fsanitize=fuzzer)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  # Only the library's coverage should guide the search.
  target_compile_options(fuzz_targets PRIVATE -fno-sanitize=fuzzer-no-link,undefined)
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()
