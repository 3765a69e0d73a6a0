# The benchmarks, and the checks of all Python. docs/performance.md gives the method.
#
# make bench                    install the peers, time everything, and save the tables as build/bench.md
# make bench ONLY=em,search     some groups; ONLY=em/diag/64 runs the rows of a group that have each word
# make bench ALONE=1            fitd without its peers
# make bench LIST=1             name the groups and rows
# make bench SCALE=0.02         smaller tables, to try the benchmarks themselves
# make bench PEERS=DIR          take Python and its packages from DIR/bin/python
# make bench-docs               copy the last whole run's tables into docs/benchmarks.md

BENCH_PACKAGES := time curl wrk libarmadillo-dev libdlib-dev r-base-core r-cran-mclust r-cran-kernlab r-cran-mass \
                  r-cran-mlbench r-cran-modeldata r-cran-ggplot2 r-cran-gclus r-cran-flexmix r-cran-rrcov \
                  r-cran-dslabs r-cran-sn r-cran-pls
PYTHON_PEERS := scikit-learn pandas fastapi uvicorn uvloop httptools orjson urllib3
PEERS ?= build/peers

# The peers get every instruction that this machine has.
PEER_FLAGS := -O3 -march=native -DNDEBUG
BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,peak $(if $(ALONE)$(LIST),,armadillo_em dlib_rvm))

.PHONY: bench bench-programs bench-docs lint-python
bench: $(PEERS)/bin/python
	@scripts/need-packages $(BUILD_PACKAGES) $(BENCH_PACKAGES) $(MPI_PACKAGES)
	@+$(SUBMAKE) bench-programs
	@PYTHONPATH=clients/python/src $< -m bench --build $(BUILD) --only '$(ONLY)' --scale $(or $(SCALE),1) $(if $(ALONE),--alone) $(if $(LIST),--list)

bench-programs: all $(BUILD)/fitd-mpi $(BENCH_PROGRAMS)
	@:

$(PEERS)/bin/python:
	@command -v micromamba > /dev/null || { \
	    echo "make bench installs its Python peers with micromamba, which is not on the PATH. Install it"; \
	    echo "(https://mamba.readthedocs.io), or make an environment of Python 3.11 or later yourself and name it:"; \
	    echo "    python3 -m venv DIR && DIR/bin/pip install $(PYTHON_PEERS)"; \
	    echo "    make bench PEERS=DIR"; exit 1; } >&2
	micromamba create --yes --quiet --prefix '$(abspath $(PEERS))' --override-channels --channel conda-forge \
	    python=3.12 $(PYTHON_PEERS)

$(BUILD)/bench/peak: bench/peak.c
	@mkdir -p $(@D)
	$(CC) $(PEER_FLAGS) $(WARNINGS) -ffp-contract=fast -fopenmp $< -lm -o $@

$(BUILD)/bench/armadillo_em: bench/peers/armadillo_em.cpp
	@mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) -DARMA_NO_DEBUG -fopenmp $< -larmadillo -o $@

$(BUILD)/bench/dlib_rvm: bench/peers/dlib_rvm.cpp
	@mkdir -p $(@D)
	$(CXX) $(PEER_FLAGS) -DDLIB_USE_BLAS -DDLIB_USE_LAPACK $< -ldlib -lopenblas -o $@

bench-docs:
	@test -s $(BUILD)/bench.md || { echo "There is no $(BUILD)/bench.md. Run the whole of make bench first." >&2; exit 1; }
	sed -i -e '/^<!-- make bench-docs: begin/r $(BUILD)/bench.md' \
	       -e '/^<!-- make bench-docs: begin/,/^<!-- make bench-docs: end/{/^<!-- make bench-docs/!d}' docs/benchmarks.md

# numpy is here for its types.
LINT_PACKAGES += flake8 mypy python3-numpy
LINT_TARGETS += lint-python
PYTHON_FILES = $(sort $(shell find $(wildcard bench examples scripts tests) -name node_modules -prune -o -name '*.py' -print))

lint-python:
	@echo "LINT Python"
	@flake8 --max-line-length 120 $(PYTHON_FILES)
	@MYPYPATH=clients/python/src mypy --config-file bench/mypy.ini --cache-dir build/mypy $(filter-out tests/%,$(PYTHON_FILES))
