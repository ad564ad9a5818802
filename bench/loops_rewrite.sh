#!/usr/bin/env bash
# loops_rewrite.sh REDUX-ANNOTATE: the time to rewrite a file of 1000 lines with ten loops, GPU code included.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

clauses=('sum(s)' 'sum(s)' 'max(s)' 'sum(s)' 'min(s)' 'sum(s)' 'prod(s)' 'argmax(s, at)' 'sum(s)' 'sum(s, at)')
bodies=('s += x[i];' 's += (x[i] - y[i]) * (x[i] - y[i]);' 's = fmax(s, fabs(x[i]));' 's += exp(-x[i]) * sin(y[i]);'
  'if (x[i] < s) s = x[i];' 'for (long j = 0; j < n; j++) s += x[i * n + j] * y[j];' 's *= 1 + x[i];'
  'if (x[i] > s) { s = x[i]; at = i; }' 'y[i] += 2 * x[i]; s += sqrt(y[i]);' 'if (x[i] > 0) { s += log(x[i]); at++; }')
{
  printf '#include <%s.h>\n' math stdio stdlib string
  for k in "${!bodies[@]}"; do
    printf 'double loop%d(const double *x, double *y, long n)\n{\n    double s = 1;\n    long at = 0;\n' "$k"
    printf '#pragma redux %s\n    for (long i = 0; i < n; i++) {\n        %s\n    }\n' "${clauses[k]}" "${bodies[k]}"
    printf '    return s + at;\n}\n'
    for ((plain = 0; plain < 15; plain++)); do
      printf 'void plain%d_%d(char *text, double *y)\n{\n    for (size_t i = 0; i < strlen(text); i++)\n' "$k" "$plain"
      printf '        y[i] = atof(text + i) * %d;\n    puts(text);\n}\n' "$plain"
    done
  done
} >"$work/file.c"

printf '\n## Rewriting %d lines with ten loops (target: 2 s)\n' "$(wc -l <"$work/file.c")"
TIMEFORMAT='%R s, with %U s of CPU time'
time "$1" "$work/file.c" -o "$work/out.c"
echo "$(grep -c '^static const struct redux_gpu_code' "$work/out.c") loops have GPU code"
