# Each target first installs what it lacks (tools/setup.sh); SETUP=true skips that.
BUILD ?= build
SETUP ?= tools/setup.sh
# Further settings for CMake, as in CMAKE_FLAGS=-DSPUR_WERROR=ON.
CMAKE_FLAGS ?=

CONFIGURE = cmake --preset release -B "$(BUILD)" $(CMAKE_FLAGS)

.PHONY: all demo test bench clean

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

# DIR holds .spv files. PEER is the folder of SPIRV-Tools' programs, if they are not on the PATH.
bench: all
	@python3 -B bench/compare.py --build "$(BUILD)" $${PEER:+--peer "$$PEER"} \
	  "$${DIR:?name a folder of modules: make bench DIR=...}"

clean:
	rm -rf "$(BUILD)" build-sanitize
