AC_INIT([sample], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects no-dependencies])
AC_PROG_CC
AC_PROG_CXX
AX_CODE_COVERAGE
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
