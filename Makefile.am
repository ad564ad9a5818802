# Starts the lists; each folder's Makemodule.am adds to them.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/libredux
# Results must not depend on the compiler's mood, so products are never fused into sums.
AM_CFLAGS = -std=gnu11 $(WARN_CFLAGS) -ffp-contract=off

bin_PROGRAMS =
check_PROGRAMS =
check_SCRIPTS =
check_LTLIBRARIES =
include_HEADERS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
dist_doc_DATA = NEWS README.md \
	docs/architecture.md docs/axes.md docs/c-api.md docs/numerics.md docs/performance.md docs/regions.md docs/merges.md docs/scans.md docs/segments.md docs/tuning.md \
	docs/host.svg docs/program.svg docs/segments.svg docs/sum.svg
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap
EXTRA_PROGRAMS =
TESTS =
# Each entry is a phony target that `make bench` runs, one at a time.
BENCHMARKS =

# Cancels make's own rule, which would ship a copy of kept.sh in place of an older folder kept/.
%: %.sh

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = redux.pc
cmakedir = $(libdir)/cmake/redux
dist_cmake_DATA = redux-config.cmake

include include/Makemodule.am
include libredux/Makemodule.am
include libredux/preload/Makemodule.am
include libredux/mpi/Makemodule.am
include tools/common/Makemodule.am
include tools/annotate/Makemodule.am
include tools/cc/Makemodule.am
include tools/redux/Makemodule.am
include man/Makemodule.am
include tests/Makemodule.am
include bench/Makemodule.am
include examples/Makemodule.am

# What configure found, for linters that compile one file at a time.
.PHONY: lint-flags
lint-flags:
	@printf '%s\n' $(redux_annotate_CPPFLAGS) $(redux_cc_CPPFLAGS) $(MPI_CPPFLAGS) -I$(abs_builddir)/tools/annotate -I$(abs_srcdir)/tests/cc/project/include
