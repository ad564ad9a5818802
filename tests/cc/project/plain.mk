CPPFLAGS = -Iinclude -MMD -MP
main: main.o src/total.o
-include main.d src/total.d
