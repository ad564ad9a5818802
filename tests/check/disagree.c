/* Loops that claim to be independent and are not. Each iteration reads what the one before stored, and the
 * stores go through a table, so only running the loop can tell. Sections and exact sums take their terms in
 * order, so theirs depend on the process instead. The argument names the result to keep. */
#include <string.h>
#include <unistd.h>

enum { N = 1 << 16 };

static int next[N];
static double chain[N + 1];

double one(int i, int n);

int main(int argc, char **argv)
{
    const char *wanted = argc == 2 ? argv[1] : "";
    double *v = chain, depth = 0, longest = 0, halves[2] = {0};
    long count = 0;
    const pid_t self = getpid();
    for (int i = 0; i < N; i++)
        next[i] = i + 1;
    if (strcmp(wanted, "depth") == 0) {
#pragma redux sum(depth) independent
        for (int i = 0; i < N; i++)
            depth += v[next[i]] = v[i] + one(i, N);
    } else if (strcmp(wanted, "longest") == 0) {
#pragma redux max(longest) independent
        for (int i = 0; i < N; i++) {
            const double length = v[next[i]] = v[i] + one(i, N);
            if (length > longest)
                longest = length;
        }
    } else if (strcmp(wanted, "count") == 0) {
#pragma redux sum(count) independent
        for (int i = 0; i < N; i++)
            count += (long)(v[next[i]] = v[i] + one(i, N));
    } else if (strcmp(wanted, "section") == 0) {
#pragma redux sum(halves) independent
        for (int i = 0; i < N; i++)
            halves[i % 2] += getpid() == self ? 0.1 : 0.2;
    } else if (strcmp(wanted, "exact") == 0) {
#pragma redux sum(depth) exact independent
        for (int i = 0; i < N; i++)
            depth += getpid() == self ? 0.1 : 0.2;
    } else if (strcmp(wanted, "cpu_stores") == 0) {
#pragma redux sum(count) independent inout(v [0:N + 1])
        for (int i = 0; i < N; i++) {
            v[next[i]] = v[i] + one(i, N);
            count++;
        }
    } else { /* The call would keep it off the GPU. */
#pragma redux sum(count) independent inout(v [0:N + 1])
        for (int i = 0; i < N; i++) {
            v[next[i]] = v[i] + 1;
            count++;
        }
    }
    return depth + longest + halves[0] + (double)count == 0;
}
