# REDUX_SUMMARY(PART, STATE): adds a line to the table that ends configure's output.
AC_DEFUN([REDUX_SUMMARY], [
redux_summary="$redux_summary
`printf '  %-26s %s' "$1" "$2"`"
])

# REDUX_PRINT_SUMMARY: prints that table.
AC_DEFUN([REDUX_PRINT_SUMMARY], [
printf '\n%s\n%s\n\n' "$PACKAGE_STRING, to be installed in $prefix" "$redux_summary"
])
