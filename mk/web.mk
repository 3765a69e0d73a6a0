# The web page: the files that are built into the binary, the check of their types, and the tests in a browser.

CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js
WEB_FILES := $(sort $(shell find $(wildcard src/web) -name '*.js' -o -name '*.css' -o -name '*.svg'))
WEB_EXAMPLES := faithful iris penguins sine ripley-train

BUILD_PACKAGES += libjs-chart.js
EMBEDDED += /=src/web/index.html /web/vendor/chart.js=$(CHART_JS) \
            $(foreach file,$(WEB_FILES),$(file:src/%=/%)=$(file)) \
            $(foreach name,$(WEB_EXAMPLES),/web/examples/$(name).csv=examples/data/$(name).csv)

LINT_TARGETS += lint-web-types
ifeq ($(SANITIZE),)
TEST_PACKAGES += chromium
TEST_TARGETS += test-browser
endif

.PHONY: lint-web-types test-browser test-desktop
lint-web-types: $(NODE_MODULES)
	node_modules/.bin/tsc -p src/web

test-browser: $(BUILD)/fitd $(NODE_MODULES)
	@$(call node_test,tests/browser)

# Apart from `make test`, since these two programs are large.
test-desktop:
	@scripts/need-packages $(BUILD_PACKAGES) $(NODE_PACKAGES) firefox-esr libreoffice-calc-nogui
	@+$(SUBMAKE) $(BUILD)/fitd $(NODE_MODULES)
	@$(call node_test,tests/desktop)
