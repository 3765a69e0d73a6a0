# The tools that run on Node, the lint of JavaScript, and the tests that hold the service to openapi.yaml.

# A Node that is there already may not be Debian's, whose npm would conflict with it.
NODE_PACKAGES := $(if $(shell command -v node),,nodejs) $(if $(shell command -v npm),,npm)
NODE_MODULES := node_modules/.package-lock.json

# Runs the *.test.mjs files of the folder $(1) against the binary.
node_test = FITD_BINARY='$(abspath $(BUILD))/fitd' node --test --test-reporter=spec $(sort $(wildcard $(1)/*.test.mjs))

LINT_PACKAGES += $(NODE_PACKAGES)
LINT_TARGETS += lint-javascript lint-test-types
ifeq ($(SANITIZE),)
TEST_PACKAGES += $(NODE_PACKAGES)
TEST_TARGETS += test-contract
endif

$(NODE_MODULES): package.json package-lock.json
	npm ci

.PHONY: test-contract lint-javascript lint-test-types openapi-examples
test-contract: $(BUILD)/fitd $(NODE_MODULES)
	@$(call node_test,tests/contract)

lint-javascript: $(NODE_MODULES)
	node_modules/.bin/eslint --max-warnings 0 .

lint-test-types: $(NODE_MODULES)
	node_modules/.bin/tsc -p tests

# Rewrites the examples at the end of openapi.yaml from what the service answers.
openapi-examples: $(BUILD)/fitd $(NODE_MODULES)
	FITD_BINARY='$(abspath $(BUILD))/fitd' node tests/contract/write-examples.mjs
