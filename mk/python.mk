# The Python package's tests and checks.

# Debian has no ruff. One on the PATH is used, or else conda-forge's.
RUFF_VERSION := 0.16
RUFF ?= $(or $(shell command -v ruff),build/ruff/bin/ruff)

LINT_PACKAGES += python3-typeshed
LINT_TARGETS += lint-python-package
ifeq ($(SANITIZE),)
TEST_PACKAGES += python3-sklearn python3-pandas python3-urllib3 python3-pip python3-setuptools \
                 python3-wheel git
TEST_TARGETS += test-python test-python-checks
endif

.PHONY: test-python test-python-checks lint-python-package
test-python: $(BUILD)/fitd
	@$(call python_test,tests/clients/test_python.py tests/clients/test_python_install.py)

test-python-checks: $(BUILD)/fitd
	@$(call python_test,tests/clients/test_estimator_checks.py)

lint-python-package: $(RUFF)
	@echo "LINT clients/python"
	@$(RUFF) check --quiet --no-cache clients/python
	@$(RUFF) format --quiet --no-cache --diff clients/python
	@mypy --config-file clients/python/pyproject.toml --cache-dir build/mypy-package clients/python/src

build/ruff/bin/ruff:
	@command -v micromamba > /dev/null || { echo "make lint needs ruff on the PATH, or micromamba to install it." >&2; exit 1; }
	micromamba create --yes --quiet --prefix '$(abspath build/ruff)' --override-channels --channel conda-forge ruff=$(RUFF_VERSION)
