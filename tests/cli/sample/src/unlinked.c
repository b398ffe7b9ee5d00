int unlinked(void)
{
    return 1;
}
