#include <stdlib.h>

int widest_character(int i)
{
    return (int)MB_CUR_MAX + i % 2;
}
