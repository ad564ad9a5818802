/* Functions with side effects, kept where the rewriter cannot see it. */
int counted(int x);
int calls_counted(void);
void set_unseen(double *to, int count, double value);

static int calls;

int counted(int x)
{
    __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
    return x;
}

int calls_counted(void)
{
    return calls;
}

void set_unseen(double *to, int count, double value)
{
    for (int i = 0; i < count; i++)
        to[i] = value;
}
