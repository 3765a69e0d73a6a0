# The tests of the command line, and the check of its manual page.

TEST_PACKAGES += python3
ifneq ($(SANITIZE),thread)
TEST_TARGETS += test-cli
endif
LINT_PACKAGES += groff-base
LINT_TARGETS += lint-manual

.PHONY: test-cli lint-manual
test-cli: $(BUILD)/fitd
	@$(call python_test,tests/cli/test_commands.py)

lint-manual:
	@! groff -man -ww -z docs/fitd.1 2>&1 | grep .
