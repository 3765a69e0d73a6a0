# Formatting and static checks, on tests and benchmarks too. Other parts add to LINT_PACKAGES and LINT_TARGETS.

# Versions of clang-format disagree, so one is named that Debian 12 and 13 both have. libclang-rt-dev has the sanitizers'
# headers, for clang-tidy.
CLANG_FORMAT := clang-format-19
LINT_PACKAGES := $(CLANG_FORMAT) clang-tidy libclang-rt-dev python3
LINT_TARGETS := lint-format lint-layers lint-warnings lint-tidy

C_FILES := $(sort $(shell find $(wildcard include src tests bench examples) -name node_modules -prune -o \
                     \( -name '*.[ch]' -o -name '*.cpp' \) -print))
TIDY_FILES = $(filter-out bench/peers/%,$(filter %.c %.cpp,$(C_FILES)))

.PHONY: format check-packages lint lint-format lint-layers lint-warnings lint-tidy
format:
	@scripts/need-packages $(CLANG_FORMAT)
	@$(CLANG_FORMAT) -i $(C_FILES)

check-packages:
	@scripts/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)

lint: check-packages
	@+$(SUBMAKE) $(LINT_TARGETS)

lint-format:
	@scripts/need-packages $(CLANG_FORMAT)
	@$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

lint-layers:
	@python3 scripts/check_layers.py
	@python3 tests/scripts/test_check_layers.py

lint-tidy: $(addprefix tidy/,$(TIDY_FILES))

tidy/%:
	@echo "TIDY $*"
	@clang-tidy --quiet $* -- -std=$(if $(filter %.cpp,$*),c++17,gnu11) $(INCLUDES) -Itests 2> /dev/null

lint-warnings:
	@+$(MAKE) --no-print-directory BUILD=build/strict WERROR=1 all build/strict/fitd-mpi $(TEST_SOURCES:%.c=build/strict/%)
