_Thread_local int scale;
int position;

int scaled(int value)
{
    return scale * value;
}

int at_position(void)
{
    return position % 10;
}
