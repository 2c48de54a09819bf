# The examples build programs of their own, which know nothing of the sanitizers.
find_program(SPUR_GLSLANG glslang HINTS ${PROJECT_SOURCE_DIR}/.deps/conda/bin)
if(SPUR_GLSLANG AND SPUR_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
  # bindings/rust/check runs that one.
  list(FILTER pages EXCLUDE REGEX "/rust.md$")
  add_test(NAME docs.examples
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/examples.py ${PROJECT_BINARY_DIR}
            ${pages})
endif()
