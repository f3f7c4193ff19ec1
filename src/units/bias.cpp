#include "core/bias/bias_term.cpp"
