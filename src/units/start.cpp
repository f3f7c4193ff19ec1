#include "core/start/leverage.cpp"
#include "core/start/subsets.cpp"
