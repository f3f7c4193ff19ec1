#include "core/probability/pairwise.cpp"
#include "core/probability/sigmoid.cpp"
