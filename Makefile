# make            build build/fitd; installs nothing
# make run        install missing Debian packages, build, and start the service
# make test       install missing Debian packages, build, and run the tests (ONLY=gmm runs those whose path has "gmm")
# make lint       formatting, the direction of includes, clang-tidy, and the compiler with warnings as errors
# make bench      time fitd beside its peers
# make mpi        build build/fitd-mpi, for one table on several machines
# make install    honours PREFIX and DESTDIR
# make dist       a source tarball in build/
#
# SANITIZE=address,undefined or SANITIZE=thread builds and tests in a folder of its own. The parts are in mk/.

VERSION := 0.2.0
PREFIX ?= /usr/local
PORT ?= 8080

comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = $(MAKE) --no-print-directory $(JOBS)

BUILD_PACKAGES := gcc g++ libc6-dev libmicrohttpd-dev libcjson-dev libgsl-dev libopenblas-pthread-dev libsleef-dev \
                  libcsv-dev libunistring-dev

.PHONY: all run install dist clean
.DELETE_ON_ERROR:
.SECONDARY:
all: $(BUILD)/fitd

include mk/build.mk mk/test.mk mk/lint.mk
include $(filter-out mk/build.mk mk/test.mk mk/lint.mk,$(sort $(wildcard mk/*.mk)))
include mk/link.rules

run:
	@scripts/need-packages $(BUILD_PACKAGES) curl
	@+$(SUBMAKE) all
	@printf '\nPaste this into another terminal, or open http://localhost:%s/ in a browser:\n\n' $(PORT)
	@printf "    curl --data-binary @'%s/examples/faithful.json' localhost:%s/v1/gmm/fit\n\n" '$(CURDIR)' $(PORT)
	@exec $(BUILD)/fitd --port $(PORT)

install: all
	install -D -m 755 $(BUILD)/fitd '$(DESTDIR)$(PREFIX)/bin/fitd'
	$(if $(wildcard $(BUILD)/fitd-mpi),$(SUBMAKE) $(BUILD)/fitd-mpi && install -m 755 $(BUILD)/fitd-mpi '$(DESTDIR)$(PREFIX)/bin')
	install -D -m 644 docs/fitd.1 '$(DESTDIR)$(PREFIX)/share/man/man1/fitd.1'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/fitd' README.md CHANGELOG.md LICENSE openapi.yaml
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/fitd/docs' docs/*.md

dist:
	@mkdir -p build
	git archive --prefix=fitd-$(VERSION)/ -o build/fitd-$(VERSION).tar.gz HEAD

clean:
	rm -rf build
