#include "core/start/leverage.cpp"
