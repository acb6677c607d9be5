# make test-cpp  the wrapper's tests: as C++11, and as C++20 under ASan and UBSan
#
# They share the harness and the variables of capi/tests/rules.mk, which is read
# later, so the prerequisites here spell out its paths.

.PHONY: test-cpp
test: test-cpp

CPP_HEADERS := include/ohbf.h bindings/cpp/ohbf.hpp $(wildcard bindings/cpp/ohbf/*.hpp)
CPPTEST_NAMES := $(basename $(notdir $(wildcard bindings/cpp/tests/*_test.cpp)))
CPPTEST_HEADERS := $(CPP_HEADERS) bindings/cpp/tests/support.hpp capi/tests/check.h \
	build/ctest/vectors.h build/ctest/key_vectors.inc
CPPTEST_FLAGS = $(CTEST_FLAGS) -Ibindings/cpp -Wconversion

build/ctest/key_vectors.inc: bindings/cpp/tests/key_vectors.py ohbf/testdata/vectors.json
	@mkdir -p $(@D)
	$(PYTHON) $^ > $@

build/ctest/cpp11/%.o: bindings/cpp/tests/%.cpp $(CPPTEST_HEADERS)
	@mkdir -p $(@D)
	$(CXX) -std=c++11 $(CPPTEST_FLAGS) -c $< -o $@

build/ctest/cpp20/%.o: bindings/cpp/tests/%.cpp $(CPPTEST_HEADERS)
	@mkdir -p $(@D)
	$(CXX) -std=c++20 $(SANITIZE) $(CPPTEST_FLAGS) -c $< -o $@

build/ctest/cpp-shared: $(CPPTEST_NAMES:%=build/ctest/cpp11/%.o) build/ctest/plain/check.o \
		| build/libohbf.so
	$(CXX) -pthread $^ $(LINK_OHBF) -o $@

build/ctest/cpp-sanitized: $(CPPTEST_NAMES:%=build/ctest/cpp20/%.o) build/ctest/sanitized/check.o \
		| build/ctest/sanitized/libohbf.so.0
	$(CXX) -pthread $(SANITIZE) $^ $(LINK_SANITIZED) -o $@

build/ctest/cpp-header: $(CPP_HEADERS)
	@mkdir -p $(@D)
	echo '#include <ohbf.hpp>' | $(CXX) -std=c++17 $(HEADER_CHECK) -Ibindings/cpp -x c++ -
	for part in bindings/cpp/ohbf/*.hpp; do \
		$(CXX) -std=c++11 $(HEADER_CHECK) -x c++ $$part || exit; done
	touch $@

# Each line of misuse.txt is what the compiler must say, a colon, and the statement. The headers
# are system headers here, as they are once installed, where most warnings are hidden.
build/ctest/cpp-misuse: bindings/cpp/tests/misuse.cpp bindings/cpp/tests/misuse.txt $(CPP_HEADERS)
	@mkdir -p $(@D)
	compile() { LC_ALL=C $(CXX) -std=c++11 -Werror -Iinclude -isystem bindings/cpp -fsyntax-only \
		-DUSE="$$1" $< 2>&1; }; \
	compile 'v->contains(bytes)' && while IFS=: read -r complaint use; do \
		compile "$$use" | grep -Eq "$$complaint" || { echo "no '$$complaint' for$$use"; exit 1; }; \
	done < $(word 2,$^)
	touch $@

test-cpp: build/ctest/cpp-shared build/ctest/cpp-sanitized build/ctest/cpp-header \
		build/ctest/cpp-misuse
	for k in $(KERNELS); do OHBF_KERNEL=$$k build/ctest/cpp-shared || exit; done
	build/ctest/cpp-sanitized
