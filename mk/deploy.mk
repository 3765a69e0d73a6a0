# What the Dockerfile asks of the build, and the tests of the files in docker/.

ifeq ($(SANITIZE),)
TEST_PACKAGES += haproxy $(if $(shell command -v docker-compose),,docker-compose)
TEST_TARGETS += test-deploy
endif

.PHONY: build-packages runtime-packages test-deploy
build-packages:
	@scripts/need-packages $(BUILD_PACKAGES)

# Prints the Debian packages that hold the libraries which the binary links.
runtime-packages: $(BUILD)/fitd
	@owners=$$(readelf -d $< | sed -n 's|.*(NEEDED).*\[\(.*\)\]|*/\1|p' | xargs dpkg-query --search) && \
	    echo "$$owners" | cut -d: -f1 | sort -u

test-deploy: $(BUILD)/fitd $(NODE_MODULES)
	@$(call node_test,tests/deploy)
