add_test(NAME grammar.supplement
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/supplement_test.py ${SPUR_GRAMMAR_DIR})
