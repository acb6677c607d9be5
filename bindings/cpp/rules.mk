# make test-cpp  the wrapper's tests: as C++11, and as C++20 under ASan and UBSan
#
# They share the harness and the variables of capi/tests/rules.mk, which is read
# later, so the prerequisites here spell out its paths.

.PHONY: test-cpp
test: test-cpp

CPP_HEADERS := include/ohbf.h bindings/cpp/ohbf.hpp $(wildcard bindings/cpp/ohbf/*.hpp)
CPPTEST_NAMES := $(basename $(notdir $(wildcard bindings/cpp/tests/*_test.cpp)))
CPPTEST_HEADERS := $(CPP_HEADERS) bindings/cpp/tests/support.hpp capi/tests/check.h \
	build/ctest/vectors.h
CPPTEST_FLAGS = $(CTEST_FLAGS) -Ibindings/cpp -Wconversion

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

build/ctest/cpp-header: bindings/cpp/tests/not_a_batch.cpp bindings/cpp/tests/not_for_a_view.cpp \
		$(CPPTEST_HEADERS)
	echo '#include <ohbf.hpp>' | $(CXX) -std=c++17 $(HEADER_CHECK) -Ibindings/cpp -x c++ -
	for part in bindings/cpp/ohbf/*.hpp; do \
		$(CXX) -std=c++11 $(HEADER_CHECK) -x c++ $$part || exit; done
	for batch in 'std::vector<double>()' 'std::vector<bool>()' '"abc"' \
		'{ohbf::instant_key(std::chrono::system_clock::now() + std::chrono::duration<double>(1))}'; do \
		$(CXX) -std=c++11 $(CPPTEST_FLAGS) -DBATCH="$$batch" -fsyntax-only $< 2>&1 | \
			grep -q 'are not keys' || exit; done
	view() { LC_ALL=C $(CXX) -std=c++11 $(CPPTEST_FLAGS) -DUSE="$$1" -fsyntax-only $(word 2,$^) 2>&1; }; \
	view 'v->contains(1)' && \
	for use in 'v->add(1)' 'v->remove(1)' '(*v).clear()' 'ohbf::view(std::string())'; do \
		view "$$use" | grep -Eq 'discards qualifiers|not marked const|deleted' || exit; done
	touch $@

# The headers are system headers here, as they are once installed, where most warnings are hidden.
build/ctest/cpp-warnings: bindings/cpp/tests/bytes_as_a_batch.cpp $(CPP_HEADERS)
	@mkdir -p $(@D)
	$(CXX) -std=c++11 -Iinclude -isystem bindings/cpp -fsyntax-only $< 2>$@.log
	test "$$(sed -n 's/^[^:]*:\([0-9]*\):.*use the single call.*/\1/p' $@.log | uniq)" = \
		"$$(grep -n '// warns$$' $< | cut -d: -f1)"
	touch $@

test-cpp: build/ctest/cpp-shared build/ctest/cpp-sanitized build/ctest/cpp-header \
		build/ctest/cpp-warnings
	for k in $(KERNELS); do OHBF_KERNEL=$$k build/ctest/cpp-shared || exit; done
	build/ctest/cpp-sanitized
