main.o: main.c my\ util.h cost$$.h a\#b.h \
 a_rather_long_header_name_that_forces_a_line_break.h
my\ util.h:
cost$$.h:
a\#b.h:
a_rather_long_header_name_that_forces_a_line_break.h:
