add_test(NAME commands
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/commands.py ${PROJECT_BINARY_DIR})
