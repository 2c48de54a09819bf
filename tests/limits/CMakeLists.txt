# The sanitizers need far more address space than these tests allow.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME limits
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/limits.py $<TARGET_FILE:spur_cli>)
endif()
