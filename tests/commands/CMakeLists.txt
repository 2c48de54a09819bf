add_test(NAME commands
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/commands.py ${PROJECT_BINARY_DIR})
add_test(NAME amber.png_files
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/png_files.py $<TARGET_FILE:spur_cli>)
