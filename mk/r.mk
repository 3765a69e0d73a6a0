# The test of the R guide.

ifeq ($(SANITIZE),)
TEST_PACKAGES += r-cran-curl r-cran-jsonlite
TEST_TARGETS += test-r
endif

.PHONY: test-r
test-r: $(BUILD)/fitd
	@$(call python_test,tests/clients/test_r.py)
