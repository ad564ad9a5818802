#ifndef WEIGHT
#define WEIGHT 2
#endif
