// A term would run the function's loop as plain C, and lose what its directive promises. refuse: exact
static double total(const double *x, int n) {
    double s = 0;
#pragma redux sum(s) exact
    for (int i = 0; i < n; i++) s += x[i];
    return s;
}

double heaviest_row(const double *a, int rows, int columns) {
    double most = 0;
#pragma redux max(most)
    for (int r = 0; r < rows; r++) {
        const double t = total(a + r * columns, columns);
        if (t > most) most = t;
    }
    return most;
}
