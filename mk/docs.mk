# The test that runs the examples of the README and the guides.

ifeq ($(SANITIZE),)
TEST_PACKAGES += jq
TEST_TARGETS += test-docs
endif

.PHONY: test-docs
test-docs: $(BUILD)/fitd
	@$(call node_test,tests/docs)
