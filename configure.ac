AC_PREREQ([2.69])
AC_INIT([covfold], [2.0.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AS_IF([test -z "${CFLAGS+set}"], [default_cflags=yes])
AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_PROG_MKDIR_P

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install pkg-config, then run autoreconf again])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install pkg-config])])

# COVFOLD_MISSING(LIBRARY, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([COVFOLD_MISSING], [AC_MSG_ERROR([$1 is missing: install $2 (Debian) or $3 (Fedora)])])
# COVFOLD_NEED(PREFIX, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([COVFOLD_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [COVFOLD_MISSING([$2], [$3], [$4])])])

COVFOLD_NEED([ZLIB], [zlib], [zlib1g-dev], [zlib-devel])
COVFOLD_NEED([XML], [libxml-2.0], [libxml2-dev], [libxml2-devel])
COVFOLD_NEED([PCRE2], [libpcre2-8], [libpcre2-dev], [pcre2-devel])
COVFOLD_NEED([XXHASH], [libxxhash], [libxxhash-dev], [xxhash-devel])
COVFOLD_NEED([MD], [libmd], [libmd-dev], [libmd-devel])
COVFOLD_NEED([ELF], [libelf], [libelf-dev], [elfutils-libelf-devel])
AC_SEARCH_LIBS([u8_mbtouc], [unistring], [],
  [COVFOLD_MISSING([libunistring], [libunistring-dev], [libunistring-devel])])
AC_SEARCH_LIBS([cplus_demangle_v3_callback], [iberty], [],
  [COVFOLD_MISSING([libiberty], [libiberty-dev], [binutils-devel])])
AC_CHECK_HEADERS([libiberty/demangle.h])
AC_SEARCH_LIBS([fma], [m])

AC_ARG_WITH([isal], [AS_HELP_STRING([--without-isal], [do not use ISA-L for gzip])],
  [], [with_isal=check])
AS_IF([test "$with_isal" != no],
  [PKG_CHECK_MODULES([ISAL], [libisal],
    [AC_DEFINE([HAVE_ISAL], [1], [Use ISA-L for gzip.])],
    [AS_IF([test "$with_isal" = yes], [COVFOLD_MISSING([ISA-L], [libisal-dev], [isa-l-devel])])])])
AC_ARG_WITH([libdeflate],
  [AS_HELP_STRING([--without-libdeflate], [do not use libdeflate in place of ISA-L])])
AS_IF([test -z "$ISAL_LIBS" && test "$with_libdeflate" != no],
  [PKG_CHECK_MODULES([DEFLATE], [libdeflate],
    [AC_DEFINE([HAVE_LIBDEFLATE], [1], [Use libdeflate for gzip.])],
    [AS_IF([test "$with_libdeflate" = yes],
      [COVFOLD_MISSING([libdeflate], [libdeflate-dev], [libdeflate-devel])])])])

# What some C libraries lack: first what has a substitute, then what has none.
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CHECK_FUNCS([mallopt memrchr pthread_getcpuclockid sched_getaffinity])
AC_CHECK_MEMBER([struct stat.st_mtim], [],
  [AC_DEFINE([st_mtim], [st_mtimespec], [The name that macOS has for it.])],
  [#include <sys/stat.h>])
AC_CHECK_FUNCS([flock getopt_long memmem mkostemp posix_spawn_file_actions_addchdir_np strsep timegm],
  [], [AC_MSG_ERROR([the C library lacks $ac_func; glibc 2.29 and musl 1.1.24 have it])])
AC_SEARCH_LIBS([iconv_open], [iconv], [],
  [AC_SEARCH_LIBS([libiconv_open], [iconv], [], [AC_MSG_ERROR([iconv is missing: install libiconv])])])

# With the default CFLAGS, optimise across files if the compiler, archiver and linker all can.
AS_IF([test "$default_cflags" = yes],
  [AC_CACHE_CHECK([whether link-time optimisation works], [covfold_cv_lto],
    [echo 'int main(void) { return 0; }' >conftest.c
     AS_IF([{ $CC -Werror -flto=auto -c conftest.c && $AR cr conftest.a conftest.o &&
              $RANLIB conftest.a && $CC -flto=auto $LDFLAGS -o conftest conftest.a
            } >&AS_MESSAGE_LOG_FD 2>&1], [covfold_cv_lto=yes], [covfold_cv_lto=no])
     rm -f conftest conftest.*])
   AS_IF([test "$covfold_cv_lto" = yes], [CFLAGS="$CFLAGS -flto=auto"])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([assert], [AS_HELP_STRING([--enable-assert], [check the code's invariants as it runs])])
AS_IF([test "$enable_assert" != yes], [AC_DEFINE([NDEBUG], [1], [Leave assertions out.])])

# Only `make check` needs these.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
