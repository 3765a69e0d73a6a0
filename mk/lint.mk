# Formatting and static checks, on tests and benchmarks too. Other parts add to LINT_PACKAGES and LINT_TARGETS.

LINT_PACKAGES := clang-format clang-tidy
LINT_TARGETS := lint-format lint-tidy lint-warnings

C_FILES := $(sort $(shell find $(wildcard include src tests bench examples) -name node_modules -prune -o \
                     \( -name '*.[ch]' -o -name '*.cpp' \) -print))
TIDY_FILES = $(filter-out bench/peers/%,$(filter %.c %.cpp,$(C_FILES)))

.PHONY: format lint lint-format lint-tidy lint-warnings
format:
	@clang-format -i $(C_FILES)

lint:
	@scripts/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	@+$(SUBMAKE) $(LINT_TARGETS)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(addprefix tidy/,$(TIDY_FILES))

tidy/%:
	@echo "TIDY $*"
	@clang-tidy --quiet $* -- -std=$(if $(filter %.cpp,$*),c++17,gnu11) $(INCLUDES) -Itests 2> /dev/null

lint-warnings:
	@+$(MAKE) --no-print-directory BUILD=build/strict WERROR=1 all $(TEST_SOURCES:%.c=build/strict/%)
