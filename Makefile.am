AM_CPPFLAGS = -include config.h -I$(srcdir)/include $(ZLIB_CFLAGS) $(XML_CFLAGS) $(PCRE2_CFLAGS) \
	$(XXHASH_CFLAGS) $(MD_CFLAGS) $(JANSSON_CFLAGS) $(ISAL_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes \
	-Wstrict-prototypes -Wvla $(WERROR)
LDADD = libcovfold.a $(ZLIB_LIBS) $(XML_LIBS) $(PCRE2_LIBS) $(XXHASH_LIBS) $(MD_LIBS) \
	$(JANSSON_LIBS) $(ISAL_LIBS)
ARFLAGS = cr

bin_PROGRAMS = covfold
covfold_SOURCES = src/cli/main.c

noinst_LIBRARIES = libcovfold.a
libcovfold_a_SOURCES =
unit_sources =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
dist_man_MANS =

include mk/core.mk
include mk/compat.mk
include mk/capture.mk
include mk/transform.mk
include mk/site.mk
include mk/reports.mk
