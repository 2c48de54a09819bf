# Each target first installs what it lacks (tools/setup.sh); SETUP=true skips that.
BUILD ?= build
SETUP ?= tools/setup.sh
# Further settings for CMake, as in CMAKE_FLAGS=-DSPUR_WERROR=ON.
CMAKE_FLAGS ?=

CONFIGURE = cmake --preset release -B "$(BUILD)" $(CMAKE_FLAGS)

.PHONY: all demo test prove fuzz bench wheel npm site playground clean

all:
	@$(SETUP) build
	$(CONFIGURE)
	cmake --build "$(BUILD)"

demo: all
	@$(SETUP) demo
	@python3 -B bench/demo.py --build "$(BUILD)" examples/lighting.frag

test:
	@$(SETUP) build test
	$(CONFIGURE) -DSPUR_BUILD_TESTS=ON
	cmake --build "$(BUILD)"
	ctest --test-dir "$(BUILD)" --output-on-failure --parallel "$$(getconf _NPROCESSORS_ONLN)"

prove: all
	@$(SETUP) prove
	cmake --build "$(BUILD)" --target spur_list_rules
	@"$(BUILD)/src/spur_list_rules" | python3 -B tools/prove/prove.py --unproved tools/prove/unproved.txt

# Runs each fuzz target for MINUTES; TARGETS chooses among them.
MINUTES ?= 15
fuzz:
	@$(SETUP) build test lint
	cmake --preset fuzz
	cmake --build build-fuzz --target spur_fuzz spur_cli validate_tests
	python3 -B tests/fuzz/fuzz.py --minutes $(MINUTES) $(TARGETS)

# Draws docs/scaling.svg; with DIR=<folder>, compares on the .spv files there instead.
# PEER is the folder of SPIRV-Tools' programs, if they are not on the PATH.
bench: all
ifdef DIR
	@python3 -B bench/compare.py --build "$(BUILD)" $${PEER:+--peer "$$PEER"} "$$DIR"
else
	@$(SETUP) demo bench
	@PYTHONPATH=tests/execution python3 -B bench/scaling.py --build "$(BUILD)" \
	  $${PEER:+--peer "$$PEER"} docs/scaling.svg
endif

# For the Python that PYTHON names.
PYTHON ?= python3
PACKAGES ?= $(BUILD)/packages
wheel: all
	@$(SETUP) python
	bindings/python/build "$(PYTHON)" "$(BUILD)" "$(PACKAGES)"

npm:
	@$(SETUP) node wasm
	bindings/js/build build-wasm "$(BUILD)/packages" $(CMAKE_FLAGS)

site: npm
	@$(SETUP) demo
	playground/build "$(BUILD)/playground"

PORT ?= 8000
playground: site
	python3 -m http.server --bind 127.0.0.1 --directory "$(BUILD)/playground" $(PORT)

clean:
	rm -rf "$(BUILD)" build-fuzz build-libcxx build-sanitize build-threads build-tidy build-windows
	rm -rf build-wasm bindings/js/dist
