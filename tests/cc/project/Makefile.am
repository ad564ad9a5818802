AM_CPPFLAGS = -I$(srcdir)/include
lib_LTLIBRARIES = libtotal.la
libtotal_la_SOURCES = src/total.c
bin_PROGRAMS = main
main_LDADD = libtotal.la
