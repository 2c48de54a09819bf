# Cargo builds and tests the shim. Declaring it here gives linters its flags.
add_library(rust_shim OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bindings/rust/native/shim.cpp)
target_link_libraries(rust_shim PRIVATE spur::spur)
