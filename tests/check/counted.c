/* A function with a side effect, kept where the rewriter cannot see it. */
int counted(int x);
int calls_counted(void);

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
