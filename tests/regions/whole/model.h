struct point {
    double x, weight;
};

extern double stiffness;
double force(const struct point *p);
double probe(const double *values, int at);
