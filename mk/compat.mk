libcovfold_a_SOURCES += \
	src/cli/compat/command_line.c src/cli/compat/command_line.h \
	src/cli/compat/console.c src/cli/compat/console.h \
	src/cli/compat/contributions.c src/cli/compat/contributions.h \
	src/cli/compat/drop_in.c src/cli/compat/drop_in.h \
	src/cli/compat/gendesc.c \
	src/cli/compat/genhtml.c \
	src/cli/compat/geninfo.c \
	src/cli/compat/keys.c \
	src/cli/compat/lcov.c \
	src/cli/compat/lcovrc.c src/cli/compat/lcovrc.h src/cli/compat/lcovrc_apply.c \
	src/cli/compat/list.c src/cli/compat/list.h \
	src/cli/compat/option_tables.c \
	src/cli/compat/per_object.c src/cli/compat/per_object.h \
	src/cli/compat/settings.h

dist_man_MANS += man/covfold-lcov.1 man/covfold-geninfo.1 man/covfold-genhtml.1 \
	man/covfold-gendesc.1

# The drop-ins are links to covfold. They get a directory of their own, to be put first on PATH,
# so that installing them overwrites no lcov.
drop_ins = lcov geninfo genhtml gendesc lcov_cobertura

all-local: compat/lcov

compat/lcov:
	$(AM_V_GEN)rm -rf compat && $(MKDIR_P) compat && \
	for name in $(drop_ins); do $(LN_S) ../covfold$(EXEEXT) compat/$$name || exit; done

clean-local:
	rm -rf compat

# The links are relative, so the installed tree may be staged or moved.
install-exec-hook:
	$(MKDIR_P) "$(DESTDIR)$(pkglibexecdir)"
	top=`cd "$(DESTDIR)$(pkglibexecdir)" && pwd -P` && bin=`cd "$(DESTDIR)$(bindir)" && pwd -P` && \
	up= && while test "$${bin#"$$top"/}" = "$$bin"; do top=$${top%/*} up=../$$up; done && \
	program=`echo covfold | sed '$(transform)'`$(EXEEXT) && \
	cd "$(DESTDIR)$(pkglibexecdir)" && rm -f $(drop_ins) && \
	for name in $(drop_ins); do $(LN_S) "$$up$${bin#"$$top"/}/$$program" $$name || exit; done

uninstall-hook:
	for name in $(drop_ins); do rm -f "$(DESTDIR)$(pkglibexecdir)/$$name"; done
	-rmdir "$(DESTDIR)$(pkglibexecdir)"
